package factor_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/warpdesk/warpdesk/engine/factor"
	"github.com/warpdesk/warpdesk/engine/internal/plan"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/kernels/cpu"
)

var nan = math.NaN()

// weekdays returns flat bars from Monday 2024-01-01. Their volume is x, NaNs included.
func weekdays(symbol string, x ...float64) *market.Bars {
	b := &market.Bars{Symbol: symbol, Daily: true, Volume: x}
	for i, v := range x {
		if math.IsNaN(v) {
			v = 1
		}
		b.Time, b.Close = append(b.Time, time.Date(2024, 1, 1+i+i/5*2, 0, 0, 0, 0, time.UTC).UnixNano()), append(b.Close, v)
	}
	b.Open, b.High, b.Low = b.Close, b.Close, b.Close
	return b
}

func compute(t *testing.T, text string, symbols ...*market.Bars) []float64 {
	t.Helper()
	results, err := factor.Compute(t.Context(), plan.On(cpu.New(0)), factor.Job{Formulas: []factor.Formula{{Name: "f", Text: text}}, Symbols: symbols})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return results[0].Columns[0]
}

func TestKnownTraps(t *testing.T) {
	for _, c := range []struct {
		text    string
		x, want []float64
	}{
		{"weekly(close)", []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, []float64{nan, nan, nan, nan, nan, 5, 5, 5, 5, 5}},
		{"cci(20)", slices.Repeat([]float64{0.1}, 20), append(slices.Repeat([]float64{nan}, 19), 0)},
		{"stddev(close, 3)[0] * (max(close, 3) < 4)", []float64{1e12, 1, 2, 3, 3, 3}, []float64{nan, nan, 0, math.Sqrt(2.0 / 3), math.Sqrt(2.0 / 9), 0}},
		{"sma(volume, 2)", []float64{1, 2, nan, 4, 5, 6}, []float64{nan, 1.5, nan, nan, 4.5, 5.5}},
		{"zscore(close, 3)", []float64{0.1, 0.1, 0.1, 0.1}, []float64{nan, nan, nan, nan}},
		{"ema(close, 2) - close", []float64{0.1, 0.1, 0.1, 0.1}, []float64{nan, 0, 0, 0}},
		{"1 / (close - 2)", []float64{1, 2, 3}, []float64{-1, nan, 1}},
		{"(volume > 1)[1]", []float64{2, nan, 0}, []float64{nan, 1, 0}},
		{"not (volume > 1)[1]", []float64{2, nan, 0}, []float64{1, 0, 1}},
		{"sma(close, 1e18) + close[1e300]", []float64{1, 2}, []float64{nan, nan}},
		{"3", []float64{1, 2}, []float64{3, 3}},
	} {
		got := compute(t, c.text, weekdays("A", c.x...))
		if diff := cmp.Diff(c.want, got, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-15, 0)); diff != "" {
			t.Errorf("%s of %v:\n%s", c.text, c.x, diff)
		}
	}
}

func TestEveryAverageOfFlatPricesIsThatPrice(t *testing.T) {
	b := market.Demo(1, 1, 80).Symbols[0]
	b.Close = slices.Repeat([]float64{101.7}, b.Len())
	b.Open, b.High, b.Low = b.Close, b.Close, b.Close
	for _, text := range []string{"sma(7)", "ema(7)", "wma(7)", "dema(7)", "tema(7)", "trima(7)", "vwap(7)", "bbands(7).lower", "keltner(7, 7, 2)", "donchian(7).middle"} {
		if got := compute(t, text, b)[20:]; slices.Min(got) != 101.7 || slices.Max(got) != 101.7 {
			t.Errorf("%s runs from %v to %v", text, slices.Min(got), slices.Max(got))
		}
	}
}

func TestARecursiveIndicatorSkipsAnUndefinedBar(t *testing.T) {
	whole := market.Demo(3, 1, 120).Symbols[0]
	gaps := []int{0, 4, 60, 61, 100}
	holed, without := *whole, *whole
	holed.Volume = slices.Clone(whole.Volume)
	for _, series := range []*[]float64{&without.Open, &without.High, &without.Low, &without.Close, &without.Volume} {
		*series = dropAt(*series, gaps)
	}
	without.Time = dropAt(whole.Time, gaps)
	for _, gap := range gaps {
		holed.Volume[gap] = nan
	}
	for _, form := range []string{"ema(C, 9)", "tema(C, 4)", "rsi(C, 9)", "macd(C).signal", "atr(high, low, C, 9)", "atr(high + C - close, low, close, 9)", "adx(high, low, C, 9)", "obv(close, volume)"} {
		text := strings.ReplaceAll(form, "C", "(close + 0 * volume)")
		got, want := compute(t, text, &holed), compute(t, text, &without)
		if diff := cmp.Diff(want, dropAt(got, gaps), cmpopts.EquateNaNs()); diff != "" || math.IsNaN(got[119]) || !math.IsNaN(got[100]) {
			t.Errorf("%s is %v on a missing bar and %v on the last:\n%s", form, got[100], got[119], diff)
		}
	}
}

func dropAt[T any](s []T, places []int) []T {
	s = slices.Clone(s)
	for _, i := range slices.Backward(places) {
		s = slices.Delete(s, i, i+1)
	}
	return s
}

func TestExpAndLogAcrossTheirRange(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		text       string
		want, draw func(float64) float64
	}{
		{"exp(volume)", math.Exp, func(u float64) float64 { return 1400*u - 700 }},
		{"exp(volume)", math.Exp, func(u float64) float64 { return 2*u - 1 }},
		{"ln(volume)", math.Log, func(u float64) float64 { return math.Exp(1400*u - 700) }},
		{"ln(volume)", math.Log, func(u float64) float64 { return 1 + (u-0.5)*math.Pow(10, -10*r.Float64()) }},
	} {
		x := make([]float64, 5000)
		for i := range x {
			x[i] = c.draw(r.Float64())
		}
		for i, got := range compute(t, c.text, weekdays("A", x...)) {
			// Two units in the last place for the kernel, and one for Go.
			if want := c.want(x[i]); !(math.Abs(got-want) <= 3*0x1p-52*math.Abs(want)) {
				t.Fatalf("%s at %v is %v, want %v", c.text, x[i], got, want)
			}
		}
	}
}

func TestRankCountsOnlySymbolsDefinedAtTheTime(t *testing.T) {
	got := compute(t, "rank(volume)", weekdays("A", 1, 5, 5, nan, 1), weekdays("B", 2, 5, nan, 3), weekdays("C", 3, 1))
	if diff := cmp.Diff([]float64{1.0 / 3, 2.5 / 3, 1, nan, 1}, got, cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}

func TestRangeKeepsTheWarmUp(t *testing.T) {
	r, _ := market.ParseRange("2024-01-03", "2024-01-04")
	job := factor.Job{Formulas: []factor.Formula{{Text: "sum(close, 3)"}}, Symbols: []*market.Bars{weekdays("A", 1, 2, 3, 4, 5), weekdays("B", 1)}, Range: r}
	results, err := factor.Compute(t.Context(), plan.On(cpu.New(0)), job)
	if err != nil || len(results) != 1 || fmt.Sprint(results[0].Bars.Close, results[0].Columns) != "[3 4] [[6 9]]" {
		t.Errorf("got %v, %v", results, err)
	}
}

func TestAnErrorNamesItsFormula(t *testing.T) {
	job := factor.Job{Formulas: []factor.Formula{{Name: "good", Text: "close"}, {Name: "bad", Text: "1 + clos"}}, Symbols: []*market.Bars{weekdays("A", 1)}}
	_, err := factor.Compute(t.Context(), plan.On(cpu.New(0)), job)
	if fault, ok := errors.AsType[*factor.Error](err); !ok || fault.Formula.Name != "bad" || fault.Err.Start != 4 {
		t.Errorf("got %v", err)
	}
}
