package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/warpdesk/warpdesk/internal/atomicfile"
)

// speedsVersion is the format of speeds.toml.
const speedsVersion = 1

type speedsFile struct {
	Version int                `toml:"version"`
	Cards   map[string]*Speeds `toml:"cards"` // by speedsKey
}

// A speedStore keeps what MeasureSpeeds found. The file is only a record of
// measurements, so an entry that cannot be used is measured again.
type speedStore struct {
	mu     sync.Mutex
	byCard map[string]*Speeds
}

func (o Options) threads() int { return cmp.Or(o.Threads, runtime.GOMAXPROCS(0)) }

// speedsKey names all that a measurement depends on.
func speedsKey(card Device, threads int) string {
	return fmt.Sprintf("%s, %s, %s, against %d threads", card.Name, card.UUID, card.Driver, threads)
}

// KnownSpeeds returns what was measured of a device with its present driver, or nil.
func (e *Engine) KnownSpeeds(deviceID string) *Speeds {
	devices := append([]Device{e.processor()}, e.knownCards()...)
	if len(devices) == 1 && deviceID != cpuBackend {
		devices = e.Devices()
	}
	i := slices.IndexFunc(devices, func(d Device) bool { return d.ID == deviceID })
	if i < 0 {
		return nil
	}
	return e.speeds.get(e.currentOptions(), devices[i])
}

func (store *speedStore) get(o Options, card Device) *Speeds {
	store.mu.Lock()
	defer store.mu.Unlock()
	key := speedsKey(card, o.threads())
	known := store.byCard[key]
	if known == nil {
		file, _ := readSpeeds(o.StateDir)
		if known = file.Cards[key]; known == nil || !known.Sweep.usable(card) || !known.Factors.usable(card) {
			return nil
		}
		store.remember(key, known)
	}
	s := *known
	s.Card = card
	return &s
}

func (store *speedStore) remember(key string, s *Speeds) {
	if store.byCard == nil {
		store.byCard = make(map[string]*Speeds)
	}
	store.byCard[key] = s
}

// usable reports whether estimates can be made from c.
func (c Curve) usable(card Device) bool {
	steps := 0.0
	for _, p := range c {
		if !(p.Steps > steps) || p.CPU <= 0 || p.Card < 0 || p.Card32 <= 0 && card.ID != cpuBackend {
			return false
		}
		steps = p.Steps
	}
	return len(c) > 0
}

func (store *speedStore) put(o Options, s *Speeds) error {
	store.mu.Lock()
	defer store.mu.Unlock()
	key := speedsKey(s.Card, s.Threads)
	store.remember(key, s)
	if o.StateDir == "" {
		return nil
	}
	file, err := readSpeeds(o.StateDir)
	if errors.Is(err, errNewerSpeeds) {
		return err
	}
	file.Cards[key] = s
	if err := os.MkdirAll(o.StateDir, 0o750); err != nil {
		return err
	}
	return atomicfile.Write(speedsPath(o.StateDir), func(w io.Writer) error { return toml.NewEncoder(w).Encode(file) })
}

var errNewerSpeeds = errors.New("speeds.toml is from a newer version of Warpdesk")

func speedsPath(dir string) string { return filepath.Join(dir, "speeds.toml") }

// readSpeeds returns an empty file along with any error.
func readSpeeds(dir string) (speedsFile, error) {
	file := speedsFile{speedsVersion, make(map[string]*Speeds)}
	if dir == "" {
		return file, nil
	}
	var stored speedsFile
	switch _, err := toml.DecodeFile(speedsPath(dir), &stored); {
	case stored.Version > speedsVersion:
		return file, errNewerSpeeds
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return file, err
	}
	maps.Copy(file.Cards, stored.Cards)
	return file, nil
}
