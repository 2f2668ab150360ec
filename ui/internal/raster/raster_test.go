package raster

import (
	"image"
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"
)

// ink returns the area painted on a clear image, in pixels, and its bounds.
func ink(img *image.RGBA) (area float64, bounds image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if a := img.RGBAAt(x, y).A; a > 0 {
				area += float64(a) / 255
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area, bounds
}

func through(pts ...vg.Point) (p vg.Path) {
	p.Move(pts[0])
	for _, pt := range pts[1:] {
		p.Line(pt)
	}
	return p
}

func TestRectangleIsCrispAndCountsFromTheBottom(t *testing.T) {
	var c Canvas
	img := c.Reset(40, 40, 2)
	c.Fill(vg.Rectangle{Min: vg.Point{X: 1.1, Y: 2}, Max: vg.Point{X: 5.1, Y: 4}}.Path())
	if area, bounds := ink(img); area != 32 || bounds != image.Rect(2, 32, 10, 36) {
		t.Errorf("painted %v pixels in %v", area, bounds)
	}
}

func TestAlphaBlends(t *testing.T) {
	var c Canvas
	img := c.Reset(4, 4, 1)
	all := vg.Rectangle{Max: vg.Point{X: 4, Y: 4}}.Path()
	c.SetColor(color.White)
	c.Fill(all)
	c.SetColor(color.NRGBA{R: 255, A: 51})
	c.Fill(all)
	if got, want := img.RGBAAt(3, 3), (color.RGBA{R: 255, G: 204, B: 204, A: 255}); got != want {
		t.Errorf("20%% red on white is %v, want %v", got, want)
	}
}

func TestLineHasItsWidthAtEveryAngle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sin, cos := math.Sincos(rapid.Float64Range(0, 2*math.Pi).Draw(t, "angle"))
		scale := float64(rapid.IntRange(1, 3).Draw(t, "scale"))
		var c Canvas
		img := c.Reset(int(120*scale), int(120*scale), scale)
		c.SetLineWidth(2)
		c.Stroke(through(vg.Point{X: 60, Y: 60}, vg.Point{X: vg.Length(60 + 50*cos), Y: vg.Length(60 + 50*sin)}))
		// The ends snap to pixels, which can add or take one step along the line.
		want := 50 * 2 * scale * scale
		if area, _ := ink(img); math.Abs(area-want) > 2*scale*math.Sqrt2 {
			t.Errorf("painted %v pixels, want %v", area, want)
		}
	})
}

func TestCircleHasItsArea(t *testing.T) {
	var c Canvas
	img := c.Reset(60, 60, 1)
	var p vg.Path
	p.Arc(vg.Point{X: 30, Y: 30}, 20, 0, 2*math.Pi)
	c.Fill(p)
	want := curveSteps / 2 * 400 * math.Sin(2*math.Pi/curveSteps) // of the inscribed polygon
	if area, _ := ink(img); math.Abs(area-want) > 2 {
		t.Errorf("painted %v pixels, want %v", area, want)
	}
}

func TestTurnedTextRunsUpwards(t *testing.T) {
	face := font.NewCache(liberation.Collection()).Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 12)
	var flat, turned Canvas
	flat.Reset(100, 100, 1)
	flat.FillString(face, vg.Point{X: 50, Y: 50}, "HELM")
	turned.Reset(100, 100, 1)
	turned.Translate(vg.Point{X: 50, Y: 50})
	turned.Rotate(math.Pi / 2)
	turned.FillString(face, vg.Point{}, "HELM")
	area, a := ink(flat.img)
	_, b := ink(turned.img)
	if want := image.Rect(a.Min.Y, 100-a.Max.X, a.Max.Y, 100-a.Min.X); area == 0 || b != want {
		t.Errorf("text in %v turned to %v, want %v", a, b, want)
	}
}

func TestShapesOutsideTheImageLeaveItClear(t *testing.T) {
	far := rapid.SampledFrom([]vg.Length{-1e300, -1e6, -50, vg.Length(math.NaN()), vg.Length(math.Inf(-1))})
	rapid.Check(t, func(t *rapid.T) {
		pts := make([]vg.Point, 4)
		for i := range pts {
			pts[i] = vg.Point{X: far.Draw(t, "x"), Y: vg.Length(rapid.Float64Range(-100, 100).Draw(t, "y"))}
		}
		var c Canvas
		img := c.Reset(20, 20, 1)
		c.Stroke(through(pts...))
		c.Fill(through(pts...))
		if area, _ := ink(img); area != 0 {
			t.Errorf("painted %v pixels", area)
		}
	})
}
