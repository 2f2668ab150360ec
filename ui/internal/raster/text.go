package raster

import (
	"image"
	"math"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// maxLabels bounds the cache of drawn text, which panning keeps adding to.
const maxLabels = 2048

type labelKey struct {
	font  font.Font
	scale float64
	turns int // quarter turns anticlockwise
	text  string
}

// FillString implements vg.Canvas.
func (c *Canvas) FillString(face font.Face, at vg.Point, text string) {
	turns := round(math.Atan2(-c.xAxis.y, c.xAxis.x)/(math.Pi/2)) & 3
	key := labelKey{face.Font, c.scale, turns, text}
	mask, ok := c.labels[key]
	if !ok {
		if c.labels == nil || len(c.labels) >= maxLabels {
			c.labels = make(map[labelKey]*image.Alpha)
		}
		mask = drawLabel(scaled(face, c.scale), text)
		for range turns {
			mask = turn(mask)
		}
		c.labels[key] = mask
	}
	p := c.pixel(at)
	c.stamp(mask, image.Pt(round(p.x), round(p.y)))
}

// A kernedFace scales kerning by the size of the text. opentype's own face scales
// it by the font's units, which runs "To" and "Ti" together in small labels.
type kernedFace struct {
	xfont.Face
	font *sfnt.Font
	size fixed.Int26_6 // in pixels
}

func scaled(face font.Face, scale float64) xfont.Face {
	return kernedFace{face.FontFace(72 * scale), face.Face, fixed.Int26_6(64 * scale * face.Font.Size.Points())}
}

func (f kernedFace) Kern(left, right rune) fixed.Int26_6 {
	// A missing glyph or pair gives 0, which is the right kerning for it.
	a, _ := f.font.GlyphIndex(nil, left)
	b, _ := f.font.GlyphIndex(nil, right)
	kern, _ := f.font.Kern(nil, a, b, f.size, xfont.HintingNone)
	return kern
}

// drawLabel returns text as a mask whose origin is the start of the baseline.
func drawLabel(face xfont.Face, text string) *image.Alpha {
	b, _ := xfont.BoundString(face, text)
	mask := image.NewAlpha(image.Rect(b.Min.X.Floor(), b.Min.Y.Floor(), b.Max.X.Ceil(), b.Max.Y.Ceil()))
	(&xfont.Drawer{Dst: mask, Src: image.Opaque, Face: face}).DrawString(text)
	return mask
}

// turn rotates a mask a quarter turn anticlockwise about its origin.
func turn(src *image.Alpha) *image.Alpha {
	r := src.Rect
	dst := image.NewAlpha(image.Rect(r.Min.Y, -r.Max.X, r.Max.Y, -r.Min.X))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			dst.SetAlpha(y, -x-1, src.AlphaAt(x, y))
		}
	}
	return dst
}
