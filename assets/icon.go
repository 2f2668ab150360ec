package assets

import (
	_ "embed" // for the icon
)

//go:embed icon.png
var icon string

// Icon returns the application's icon as a PNG. Its source is icon.svg.
func Icon() []byte { return []byte(icon) }
