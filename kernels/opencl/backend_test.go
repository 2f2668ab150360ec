package opencl

import (
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/internal/backendtest"
	"github.com/warpdesk/warpdesk/kernels/internal/trial"
)

func TestOnEveryDevice(t *testing.T) {
	infos, err := Devices()
	need(t, err)
	for ordinal, info := range infos {
		t.Run(info.ID, func(t *testing.T) {
			t.Logf("%+v", info)
			dev, err := Open(ordinal)
			must(t, err)
			backendtest.Run(t, dev)
			must(t, dev.Close())
		})
	}
	_, err = Open(len(infos))
	wantMention(t, err, "the last device is "+infos[len(infos)-1].ID)
}

func TestCardWithOnly32Bits(t *testing.T) {
	c := firstCard(t)
	c.info.Only32 = true
	d := openForTest(t, c, func(p kernels.Precision) string {
		if p != kernels.Float32 {
			t.Errorf("the %d-bit program was built", p.Bits())
		}
		return source(p)
	})
	backendtest.Run(t, d)
	_, err := trial.Cases()[0].Run(t.Context(), d, kernels.Float64, trial.NewData(1, 3))
	wantMention(t, err, "no 64-bit arithmetic", "--precision 32")
}
