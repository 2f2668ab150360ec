// Package quiet silences the standard logger while other packages initialise.
// Fyne logs three lines from an init function under the C locale, which would
// otherwise reach the standard error of every command.
//
// Go initialises packages in the order of their paths, as far as their imports
// allow. This one needs only log, so it runs before net/http, and therefore
// before Fyne, which imports that. More imports here could break the order.
package quiet

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End sends the standard logger to standard error again.
func End() { log.SetOutput(os.Stderr) }
