// Package settings reads and writes the user's settings.toml.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxBatchSize = 1 << 30
	maxThreads   = 4096
)

// Theme is the window's colour scheme.
type Theme string

// The themes.
const (
	System Theme = "system"
	Dark   Theme = "dark"
	Light  Theme = "light"
)

// Settings are the user's choices.
type Settings struct {
	Acceleration bool   // whether the device "auto" may be a GPU
	Device       string // auto, cpu or cuda[:N]
	BatchSize    int    // 0: automatic
	Threads      int    // 0: automatic
	Theme        Theme
}

// Default returns the settings of a user who has chosen nothing.
func Default() Settings {
	return Settings{Acceleration: true, Device: "auto", Theme: System}
}

// DefaultPath returns where settings.toml is kept: in the folder that
// WARPDESK_HOME names, or else in the user's configuration folder.
func DefaultPath() (string, error) {
	folder := os.Getenv("WARPDESK_HOME")
	if folder == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("no folder for settings (%w); set WARPDESK_HOME", err)
		}
		folder = filepath.Join(config, "warpdesk")
	}
	return filepath.Join(folder, "settings.toml"), nil
}

// WithEnvironment returns s as overridden by WARPDESK_ACCELERATION,
// WARPDESK_DEVICE and WARPDESK_BATCH_SIZE. An empty variable counts as unset.
func (s Settings) WithEnvironment() (Settings, error) {
	for _, f := range fields {
		if text := os.Getenv(f.variable); text != "" {
			if err := f.parse(&s, text); err != nil {
				return Settings{}, fmt.Errorf("%s %w", f.variable, err)
			}
		}
	}
	return s, nil
}

// field is one setting, as the file and the environment spell it.
type field struct {
	key, variable string
	help          string
	get           func(Settings) any
	set           func(s *Settings, text string) bool
}

func (f field) parse(s *Settings, text string) error {
	if !f.set(s, strings.ToLower(strings.TrimSpace(text))) {
		return fmt.Errorf("must be %s, not %.40q", f.help, text)
	}
	return nil
}

var devicePattern = regexp.MustCompile(`^(auto|cpu|cuda(:\d{1,4})?)$`)

var fields = []field{
	{
		"acceleration", "WARPDESK_ACCELERATION", "true or false",
		func(s Settings) any { return s.Acceleration },
		func(s *Settings, text string) bool {
			s.Acceleration = slices.Contains([]string{"true", "on", "yes", "1"}, text)
			return s.Acceleration || slices.Contains([]string{"false", "off", "no", "0"}, text)
		},
	},
	{
		"device", "WARPDESK_DEVICE", "auto, cpu, cuda or cuda:N",
		func(s Settings) any { return s.Device },
		func(s *Settings, text string) bool {
			if s.Device = text; text == "" {
				s.Device = "auto"
			}
			return devicePattern.MatchString(s.Device)
		},
	},
	countField("batch_size", "WARPDESK_BATCH_SIZE", maxBatchSize, func(s *Settings) *int { return &s.BatchSize }),
	countField("threads", "", maxThreads, func(s *Settings) *int { return &s.Threads }),
	{
		"theme", "", "system, dark or light",
		func(s Settings) any { return string(s.Theme) },
		func(s *Settings, text string) bool {
			s.Theme = Theme(text)
			return s.Theme == System || s.Theme == Dark || s.Theme == Light
		},
	},
}

func countField(key, variable string, limit int, value func(*Settings) *int) field {
	return field{
		key, variable, fmt.Sprintf("0 for automatic, or a whole number up to %d", limit),
		func(s Settings) any { return *value(&s) },
		func(s *Settings, text string) bool {
			n, err := strconv.Atoi(text)
			*value(s) = n
			return text == "auto" || err == nil && n >= 0 && n <= limit
		},
	}
}

// check refuses settings that could not be loaded again.
func (s Settings) check() error {
	var faults []error
	for _, f := range fields {
		if err := f.parse(new(Settings), fmt.Sprint(f.get(s))); err != nil {
			faults = append(faults, fmt.Errorf("%s %w", f.key, err))
		}
	}
	return errors.Join(faults...)
}
