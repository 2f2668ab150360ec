package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cuda"
	"github.com/warpdesk/warpdesk/kernels/monitor"
)

// survey makes the checklists of the back ends, each followed by an empty one
// for each of its devices. A named device must be there. With only, the rest are left out.
func (e *Engine) survey(named []deviceKey, only bool) (lists []Checklist) {
	names := func(backend string) bool { return len(named) > 0 && named[0].backend == backend }
	if !only || names(cpuBackend) {
		lists = append(lists, Checklist{Title: e.processor().String(), DeviceID: cpuBackend})
	}
	if only && names(cpuBackend) {
		return lists
	}

	devices := e.listCards()
	seen, nvml := checkNVML()
	var unreached []string // NVIDIA's cards that no back end offers
	for _, c := range seen {
		if c.Err == nil && !slices.ContainsFunc(devices, func(d Device) bool { return sameCard(d, c) }) {
			unreached = append(unreached, c.Name)
		}
	}
	for _, b := range e.backends {
		if only && !names(b.name) {
			continue
		}
		infos, err := b.devices()
		list := openCLChecklist(infos, err, names(b.name))
		if b.name == "cuda" {
			list = cudaChecklist(infos, err, names(b.name), unreached)
		}
		var cards []Checklist
		for ordinal, info := range infos {
			listed := slices.ContainsFunc(devices, func(d Device) bool { return d.ID == info.ID })
			if listed && !only || slices.Contains(named, deviceKey{b.name, ordinal}) {
				cards = append(cards, Checklist{Title: describe(info).String(), DeviceID: info.ID})
			}
		}
		for _, key := range named {
			if err == nil && key.backend == b.name && key.number >= len(infos) {
				list.Checks = append(list.Checks, Check{
					"Chosen device", Failed, fmt.Sprintf("there is no %s:%d", b.name, key.number), "choose auto, or one of " + listIDs(infos),
				})
			}
		}
		lists = append(append(lists, list), cards...)
	}
	if !only {
		lists = append(lists, nvml)
	}
	return lists
}

func listIDs(infos []kernels.Info) string {
	var ids []string
	for _, info := range infos {
		ids = append(ids, info.ID)
	}
	return strings.Join(ids, ", ")
}

func cudaChecklist(infos []kernels.Info, err error, named bool, unreached []string) Checklist {
	steps := []Check{ // one for each stage up to cuda.StageCards
		{Name: "Build", Detail: "includes CUDA"},
		{Name: "Library", Detail: "libcuda.so.1"},
		{Name: "Driver"},
		{Name: "Cards", Detail: listIDs(infos)},
	}
	if len(infos) > 0 {
		steps[cuda.StageDriver-1].Detail = infos[0].Driver
	}
	cards := strings.Join(unreached, ", ")
	if err != nil {
		cause, ok := errors.AsType[*cuda.Error](err)
		if !ok {
			cause = &cuda.Error{Stage: cuda.StageDriver}
		}
		last := &stopAt(steps, int(cause.Stage-1), err)[cause.Stage-1]
		if cards != "" {
			last.Detail += "; NVML sees " + cards
		} else if cause.Absent && !named {
			last.State = Skipped
		}
	} else if cards != "" {
		other := Check{"Other cards", Skipped, "CUDA does not offer " + cards, "check its compute and MIG modes with nvidia-smi"}
		if visible, limited := os.LookupEnv("CUDA_VISIBLE_DEVICES"); limited {
			other.Detail, other.Cure = fmt.Sprintf("CUDA_VISIBLE_DEVICES=%q hides %s", visible, cards), "unset it to use every card"
		}
		steps = append(steps, other)
	}
	return Checklist{Title: "CUDA", Checks: steps}
}

// openCLChecklist takes no device for no fault, since a driver is often installed without its card.
func openCLChecklist(infos []kernels.Info, err error, named bool) Checklist {
	steps := stopAt([]Check{{Name: "Library and driver", Detail: listIDs(infos)}}, 0, err)
	if err != nil && !named {
		steps[0].State = Skipped
	}
	return Checklist{Title: "OpenCL", Checks: steps}
}

// checkNVML also returns the cards that NVML sees.
func checkNVML() ([]monitor.Card, Checklist) {
	m, err := monitor.Open()
	list := Checklist{Title: "NVML", Checks: stopAt([]Check{{Name: "Readings", Detail: "libnvidia-ml.so.1"}}, 0, err)}
	if errors.Is(err, monitor.ErrAbsent) {
		list.Checks[0].State = Skipped
	}
	if err != nil {
		return nil, list
	}
	defer m.Close()
	cards := m.Read()
	for _, c := range cards {
		if c.Err != nil {
			list.Checks = append(list.Checks, failure(cmp.Or(c.Name, "Card"), c.Err))
		}
	}
	return cards, list
}
