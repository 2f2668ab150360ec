package raster

import (
	"math"
	"testing"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
)

func TestKernedTextIsAsWideAsItWasLaidOut(t *testing.T) {
	face := font.NewCache(liberation.Collection()).Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 11)
	for _, scale := range []float64{1, 2} {
		const text = "Total Time 11:11"
		got, want := float64(xfont.MeasureString(scaled(face, scale), text))/64, scale*face.Width(text).Points()
		if math.Abs(got-want) > 0.5 {
			t.Errorf("at scale %v, %q is %v pixels wide, want %v", scale, text, got, want)
		}
	}
}
