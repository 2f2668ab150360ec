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

// longEnough is the time of a job after which no larger one is measured.
const longEnough = 150 * time.Millisecond

// MeasureSpeeds times a device against the processor, which takes some seconds,
// and keeps the result for routing. The processor itself is timed alone.
func (e *Engine) MeasureSpeeds(ctx context.Context, deviceID string, progress Progress) (*Speeds, error) {
	return e.measureBecause(ctx, deviceID, "as asked", progress)
}

func (e *Engine) measureBecause(ctx context.Context, deviceID, reason string, progress Progress) (*Speeds, error) {
	entry := e.log.start("Benchmark")
	start := time.Now()
	usage := Usage{Reason: reason, Precision: 64}
	s, err := e.measureSpeeds(ctx, deviceID, progress.paced(), &usage)
	usage.Device, usage.Elapsed = s.Card, time.Since(start)
	if err == nil {
		if err := e.speeds.put(e.currentOptions(), s); err != nil {
			usage.Warnings = []string{fmt.Sprintf("the speeds could not be saved: %v", err)}
		}
	}
	if entry.end(usage, err); err != nil {
		return nil, err
	}
	return s, nil
}

// measureSpeeds adds the device's share of the work to total.
func (e *Engine) measureSpeeds(ctx context.Context, deviceID string, progress Progress, total *Usage) (*Speeds, error) {
	o := e.currentOptions()
	s := &Speeds{Card: Device{ID: deviceID}, Threads: o.threads(), Measured: time.Now().UTC().Truncate(time.Second)}
	// Holding the handle keeps the card open between the jobs.
	var held *handle
	err := e.withHandle(ctx, deviceID, func(h *handle) (err error) {
		if held, err = e.acquire(h.key); err != nil {
			return err
		}
		if s.Card = describe(h.device.Info()); s.Card.ID == cpuBackend {
			return nil
		}
		if s.Start, err = e.startTime(h.key); err != nil {
			return err
		}
		s.Upload, s.Download, err = bandwidth(new(meter).wrap(h.device))
		return err
	})
	if held != nil {
		defer e.release(held)
	}
	if err != nil {
		return s, err
	}
	o.CPUOnly, o.BatchSize = false, 0
	w := stopwatch{e, o, s.Card, total}
	if s.Sweep, err = measureCurve(ctx, w, progress.part(0, 2), 7, growingSweep); err != nil {
		return s, err
	}
	s.Factors, err = measureCurve(ctx, w, progress.part(1, 2), 5, growingFactors)
	return s, err
}

// startTime opens a card that is open already, since only a first opening
// pays for the driver's compiling the kernels.
func (e *Engine) startTime(key deviceKey) (time.Duration, error) {
	start := time.Now()
	dev, err := e.openDevice(key)
	took := time.Since(start)
	if err == nil {
		err = dev.Close()
	}
	return took, new(meter).mark(err)
}

// A stopwatch times jobs on one card and on the processor.
type stopwatch struct {
	engine  *Engine
	options Options
	card    Device
	total   *Usage // of the runs on the card
}

// measureCurve times jobs of rising size, until one is slow enough to show the trend.
func measureCurve[T any](ctx context.Context, w stopwatch, progress Progress, sizes int, sized func(int) (job[T], error)) (Curve, error) {
	var curve Curve
	card := w.card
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
			w.options.Device, w.options.Precision = run.device, run.precision
			if *run.time, err = j.fastest(ctx, w); err != nil {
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
func (j job[T]) fastest(ctx context.Context, w stopwatch) (time.Duration, error) {
	best := time.Duration(math.MaxInt64)
	for run := 0; run < 2 || run < 4 && best < longEnough/10; run++ {
		_, usage, err := j.runWith(ctx, w.engine, w.options, nil)
		if err != nil {
			return 0, err
		}
		if best = min(best, usage.Elapsed); usage.Device.ID == w.card.ID {
			w.total.add(usage)
		}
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
