package monitor

import (
	"fmt"
	"strings"
	"sync"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// lock covers every call, since go-nvml sets package variables as it loads.
var lock sync.Mutex

const reinstall = "restart the computer, and if that does not help, reinstall the NVIDIA driver"

// A session is NVML between Init and Shutdown.
type session struct {
	lib   nvml.Interface // nil once closed
	cards []handle
}

// A handle keeps what identifies a card, which it cannot tell once it has gone.
type handle struct {
	device   nvml.Device
	identity Card
}

func open() (Monitor, error) { return start(nvml.New()) }

func start(lib nvml.Interface) (Monitor, error) {
	lock.Lock()
	defer lock.Unlock()
	if result := lib.Init(); result != nvml.SUCCESS {
		return nil, explain(result)
	}
	s := &session{lib: lib}
	count, result := lib.DeviceGetCount()
	if result != nvml.SUCCESS {
		_ = lib.Shutdown() // the first error is the cause
		return nil, explain(result)
	}
	for i := range count {
		switch device, result := lib.DeviceGetHandleByIndex(i); result {
		case nvml.SUCCESS:
			s.cards = append(s.cards, handle{device, s.identify(device)})
		case nvml.ERROR_NO_PERMISSION: // it belongs to another container or job
		default:
			s.cards = append(s.cards, handle{identity: Card{Name: fmt.Sprintf("NVIDIA card %d", i), Err: explain(result)}})
		}
	}
	return s, nil
}

// explain has its own words, because even a result's String method calls NVML.
func explain(result nvml.Return) error {
	switch result {
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return fmt.Errorf("%w: libnvidia-ml.so.1 was not found; install the package that has nvidia-smi to see them", ErrAbsent)
	case nvml.ERROR_DRIVER_NOT_LOADED:
		return fmt.Errorf("%w: the driver is not running; if there is a card, %s", ErrAbsent, reinstall)
	case nvml.ERROR_LIB_RM_VERSION_MISMATCH:
		return fmt.Errorf("%w; restart the computer to finish the driver's update", ErrMismatch)
	case nvml.ERROR_NO_PERMISSION:
		return fmt.Errorf("NVML may not talk to the driver (error %d); join the group that owns the NVIDIA device files", int(result))
	case nvml.ERROR_INSUFFICIENT_POWER:
		return fmt.Errorf("a card lacks power (NVML error %d); check its power cables", int(result))
	}
	if gone(result) {
		return fmt.Errorf("%w (NVML error %d); restart the computer, and check the card's power and cooling", ErrGone, int(result))
	}
	return fmt.Errorf("NVML failed with error %d; %s", int(result), reinstall)
}

func gone(result nvml.Return) bool {
	return result == nvml.ERROR_GPU_IS_LOST || result == nvml.ERROR_GPU_NOT_FOUND || result == nvml.ERROR_RESET_REQUIRED
}

// has reports whether the library has a call. Making one that it lacks ends the process.
func (s *session) has(symbol string) bool { return s.lib.Extensions().LookupSymbol(symbol) == nil }

func (s *session) identify(device nvml.Device) Card {
	q := query{session: s}
	c := Card{}
	c.Name, _ = ask(&q, "nvmlDeviceGetName", device.GetName)
	c.Driver, _ = ask(&q, "nvmlSystemGetDriverVersion", s.lib.SystemGetDriverVersion)
	uuid, _ := ask(&q, "nvmlDeviceGetUUID", device.GetUUID)
	c.UUID = strings.TrimPrefix(strings.ToLower(uuid), "gpu-")
	c.Capability, _ = ask(&q, "nvmlDeviceGetCudaComputeCapability", func() (string, nvml.Return) {
		major, minor, result := device.GetCudaComputeCapability()
		return fmt.Sprintf("%d.%d", major, minor), result
	})
	return c
}

func (s *session) Read() []Card {
	lock.Lock()
	defer lock.Unlock()
	var cards []Card
	for _, h := range s.cards {
		c := h.identity
		if h.device != nil {
			q := query{session: s}
			if q.read(h.device, &c); q.err != nil {
				c = h.identity
				c.Err = q.err
			}
		}
		cards = append(cards, c)
	}
	return cards
}

func (s *session) Close() {
	lock.Lock()
	defer lock.Unlock()
	if s.lib != nil {
		_ = s.lib.Shutdown() // nothing more is wanted of it
		*s = session{}
	}
}
