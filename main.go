// Warpdesk tests trading rules on price files, in a window or from the command line.
package main

import (
	"os"

	"github.com/warpdesk/warpdesk/app"
)

func main() { os.Exit(app.Main(os.Args[1:])) }
