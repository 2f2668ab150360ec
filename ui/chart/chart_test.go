package chart_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/engine/factor"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/ui/chart"
)

func write(t *testing.T, f *chart.Figure, format chart.Format) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return &out
}

// texts returns the labels of an SVG picture, which must be well formed.
func texts(t *testing.T, f *chart.Figure) []string {
	t.Helper()
	var svg struct {
		Texts  []string `xml:"g>text"`
		Turned []string `xml:"g>g>g>text"`
	}
	if err := xml.NewDecoder(write(t, f, chart.SVG)).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	return append(svg.Texts, svg.Turned...)
}

func TestSVGHasItsLabelsAndKeepsUsersTextAsText(t *testing.T) {
	bars := market.Demo(1, 1, 600).Symbols[0]
	bars.Symbol = `</text><script>&"`
	got := texts(t, chart.Factors(factor.Result{Bars: bars, Columns: [][]float64{bars.Close}}, []string{"a<b"}, "one\x00two"))
	for _, want := range []string{bars.Symbol, "a<b", "one two", "Price", "Date", "Jan 2011"} {
		if !slices.Contains(got, want) {
			t.Errorf("no label %q in %q", want, got)
		}
	}
}

func TestTitleOwnsUpToColumnsLeftOut(t *testing.T) {
	bars := market.Demo(1, 1, 50).Symbols[0]
	result := factor.Result{Bars: bars, Columns: slices.Repeat([][]float64{bars.Close}, 9)}
	if got := texts(t, chart.Factors(result, strings.Split("abcdefghi", ""), "Many")); !strings.Contains(got[0], "first 6 of 9") {
		t.Errorf("title %q", got[0])
	}
}

func TestNoBarsGiveAMessage(t *testing.T) {
	if got := texts(t, chart.Bars(&market.Bars{}, "")); len(got) != 1 || !strings.Contains(got[0], "no bars") {
		t.Errorf("labels %q", got)
	}
}

func TestPNGIsOpaqueAtTwiceTheSize(t *testing.T) {
	img, err := png.Decode(write(t, chart.Bars(market.Demo(1, 1, 50).Symbols[0], "Demo"), chart.PNG))
	if err != nil {
		t.Fatal(err)
	}
	if size := img.Bounds().Size(); size.X != 2400 || size.Y != 1500 || !img.(interface{ Opaque() bool }).Opaque() {
		t.Errorf("size %v, or it has holes", size)
	}
}

func TestFormatOf(t *testing.T) {
	if format, err := chart.FormatOf("a.b/Out.SVG"); format != chart.SVG || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := chart.FormatOf("out.pdf"); err == nil || !strings.Contains(err.Error(), ".png or .svg") {
		t.Errorf("got %v", err)
	}
}
