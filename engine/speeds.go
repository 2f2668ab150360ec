package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/warpdesk/warpdesk/engine/backtest"
	"github.com/warpdesk/warpdesk/engine/factor"
	"github.com/warpdesk/warpdesk/engine/market"
	"github.com/warpdesk/warpdesk/engine/strategy"
	"github.com/warpdesk/warpdesk/kernels"
)

// Speeds compare a card with the processor, as measured on this machine.
type Speeds struct {
	Card     Device `toml:"-"`
	Threads  int    // of the processor
	Measured time.Time
	// Sweep is of a moving-average cross, and Factors of some common indicators.
	Sweep, Factors   Curve
	Upload, Download float64       // bytes a second
	Start            time.Duration // to open the card
}

// A Curve holds the times of one kind of job at rising sizes.
type Curve []SpeedPoint

// A SpeedPoint holds the times of whole jobs of one size. A time that was not measured is 0.
type SpeedPoint struct {
	Steps             float64 // parameter sets times bars, or for factors, bars
	CPU, Card, Card32 time.Duration
}

// onCard returns the card's time in a precision, or in the only one that it has.
func (p SpeedPoint) onCard(precision kernels.Precision) time.Duration {
	if precision == kernels.Float32 || p.Card == 0 {
		return p.Card32
	}
	return p.Card
}

// BreakEven returns the size from which the card was faster, in 64 bits if it
// has them. It is false if the card was slower at the largest size.
func (c Curve) BreakEven() (steps float64, ok bool) {
	lead := func(p SpeedPoint) float64 { return math.Log(float64(p.CPU) / float64(p.onCard(kernels.Float64))) }
	wins := len(c)
	for wins > 0 && c[wins-1].onCard(kernels.Float64) > 0 && lead(c[wins-1]) > 0 {
		wins--
	}
	switch wins {
	case len(c):
		return 0, false
	case 0:
		return c[0].Steps, true
	}
	lost, won := c[wins-1], c[wins]
	return lost.Steps * math.Pow(won.Steps/lost.Steps, lead(lost)/(lead(lost)-lead(won))), true
}

// estimate returns the seconds that a job would take. Between two measured
// sizes it follows a line, and past the largest it grows in proportion.
func (c Curve) estimate(steps float64, precision kernels.Precision) (onCPU, onCard float64) {
	i := slices.IndexFunc(c, func(p SpeedPoint) bool { return p.Steps >= steps })
	var low, high SpeedPoint
	switch {
	case i < 0:
		high = c[len(c)-1]
	case i == 0:
		return c[0].CPU.Seconds(), c[0].onCard(precision).Seconds()
	default:
		low, high = c[i-1], c[i]
	}
	along := func(a, b time.Duration) float64 {
		return a.Seconds() + (b-a).Seconds()*(steps-low.Steps)/(high.Steps-low.Steps)
	}
	return along(low.CPU, high.CPU), along(low.onCard(precision), high.onCard(precision))
}

// Gain32 returns how many times as fast the card swept in 32 bits as in 64 at the largest size, or 0 if unknown.
func (s *Speeds) Gain32() float64 {
	if n := len(s.Sweep); n > 0 && s.Sweep[n-1].Card32 > 0 {
		return float64(s.Sweep[n-1].Card) / float64(s.Sweep[n-1].Card32)
	}
	return 0
}

// Prefers32 reports whether the card is so much faster in 32 bits that it is worth offering.
func (s *Speeds) Prefers32() bool { return s.Gain32() >= 2 }

// longEnough is the time of a job after which no larger one is measured.
const longEnough = 150 * time.Millisecond

// MeasureSpeeds times a device against the processor, which takes some seconds,
// and keeps the result for routing. The processor itself is timed alone.
func (e *Engine) MeasureSpeeds(ctx context.Context, deviceID string, progress Progress) (*Speeds, error) {
	end := e.log.start("Benchmark")
	start := time.Now()
	s, err := e.measureSpeeds(ctx, deviceID, progress.paced())
	usage := Usage{Device: s.Card, Reason: "as asked", Precision: 64, Elapsed: time.Since(start)}
	if err == nil {
		if err := e.speeds.put(e.currentOptions(), s); err != nil {
			usage.Warnings = []string{fmt.Sprintf("the speeds could not be saved: %v", err)}
		}
	}
	if end(usage, err); err != nil {
		return nil, err
	}
	return s, nil
}

func (e *Engine) measureSpeeds(ctx context.Context, deviceID string, progress Progress) (*Speeds, error) {
	o := e.currentOptions()
	s := &Speeds{Card: Device{ID: deviceID}, Threads: o.threads(), Measured: time.Now().UTC().Truncate(time.Second)}
	// Holding the handle keeps the card open between the jobs.
	var held *handle
	err := e.withHandle(ctx, deviceID, func(h *handle) (err error) {
		if held, err = e.acquire(h.key); err != nil {
			return err
		}
		if s.Card, s.Start = describe(h.device.Info()), h.took; s.Card.ID != cpuBackend {
			s.Upload, s.Download, err = bandwidth(new(meter).wrap(h.device))
		}
		return err
	})
	if held != nil {
		defer e.release(held)
	}
	if err != nil {
		return s, err
	}
	o.CPUOnly, o.BatchSize = false, 0
	if s.Sweep, err = measureCurve(ctx, e, o, s.Card, progress.part(0, 2), 7, growingSweep); err != nil {
		return s, err
	}
	s.Factors, err = measureCurve(ctx, e, o, s.Card, progress.part(1, 2), 5, growingFactors)
	return s, err
}

// measureCurve times jobs of rising size, until one is slow enough to show the trend.
func measureCurve[T any](ctx context.Context, e *Engine, o Options, card Device, progress Progress, sizes int, sized func(int) (job[T], error)) (Curve, error) {
	var curve Curve
	for size := range sizes {
		j, err := sized(size)
		if err != nil {
			return nil, err
		}
		p := SpeedPoint{Steps: j.size.steps}
		for _, run := range []struct {
			time      *time.Duration
			device    string
			precision int
		}{{&p.CPU, cpuBackend, 64}, {&p.Card, card.ID, 64}, {&p.Card32, card.ID, 32}} {
			if run.time != &p.CPU && card.ID == cpuBackend || run.time == &p.Card && card.Only32 {
				continue
			}
			o.Device, o.Precision = run.device, run.precision
			if *run.time, err = j.fastest(ctx, e, o); err != nil {
				return nil, err
			}
		}
		progress(float64(size+1) / float64(sizes))
		if curve = append(curve, p); max(p.CPU, p.Card, p.Card32) > longEnough {
			break
		}
	}
	return curve, nil
}

// fastest returns the best time of a few runs, of which the first pays for allocating.
func (j job[T]) fastest(ctx context.Context, e *Engine, o Options) (time.Duration, error) {
	best := time.Duration(math.MaxInt64)
	for run := 0; run < 2 || run < 4 && best < longEnough/10; run++ {
		_, usage, err := j.runWith(ctx, e, o, nil)
		if err != nil {
			return 0, err
		}
		best = min(best, usage.Elapsed)
	}
	return best, nil
}

// growingSweep has 16 parameter sets at size 0, and about 6 times as many at each next.
func growingSweep(size int) (job[*backtest.Sweep], error) {
	side := int(4 * math.Pow(2.5, float64(size)))
	s, err := strategy.Parse("benchmark", fmt.Appendf(nil, `
		[params]
		fast = { from = 2, to = %d }
		slow = { from = 40, to = %d }
		[rules]
		%s
		%s`, 1+side, 39+side, longEntry, longExit))
	if err != nil {
		return job[*backtest.Sweep]{}, err
	}
	return sweepJob(backtest.SweepJob{Strategy: s, Symbols: benchBars(), Top: 20, By: backtest.Sharpe}), nil
}

// growingFactors has one symbol at size 0, and 5 times as many at each next.
func growingFactors(size int) (job[[]factor.Result], error) {
	j := factor.Job{Symbols: slices.Repeat([]*market.Bars{benchBars()[0]}, int(math.Pow(5, float64(size))))}
	for _, text := range []string{"rsi(14) < 30", "close > ema(close, 200)", "bbands(close, 20).upper", "atr(14)"} {
		j.Formulas = append(j.Formulas, factor.Formula{Name: text, Text: text})
	}
	return factorJob(j), nil
}

// bandwidth returns the bytes a second that a job gets to dev and back, staging included.
func bandwidth(dev kernels.Device) (up, down float64, err error) {
	data := make([]byte, 32<<20)
	buffer, err := dev.Alloc(len(data))
	if err != nil {
		return 0, 0, err
	}
	defer buffer.Free()
	stream, err := dev.NewStream()
	if err != nil {
		return 0, 0, err
	}
	rate := func(move func() error) (best float64) {
		for range 3 {
			start := time.Now()
			if err == nil {
				err = move()
			}
			if err == nil {
				_, err = stream.Wait()
			}
			best = max(best, float64(len(data))/time.Since(start).Seconds())
		}
		return best
	}
	up = rate(func() error { return stream.Upload(buffer, 0, data) })
	down = rate(func() error { return stream.Download(data, buffer, 0) })
	return up, down, cmp.Or(err, stream.Close())
}
