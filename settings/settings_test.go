package settings

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var inFixture = Settings{Acceleration: false, Device: "cuda:1", Precision: 32, BatchSize: 4096, Threads: 3, Theme: Dark}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestVersion1(t *testing.T) {
	text := read(t, "testdata/v1.toml")
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.NewReplacer("theme", "Theme", `"dark`, `"DARK`).Replace(text)} {
		if got, _, err := parse("", []byte(text)); err != nil || got != inFixture {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	if got := inFixture.text(nil); got != text {
		t.Errorf("saved as\n%s\nwant\n%s", got, text)
	}
}

func TestWhatIsSavedLoadsAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.toml")
	if got, err := Load(path); err != nil || got != Default() {
		t.Fatalf("without a file: got %+v, %v", got, err)
	}
	rapid.Check(t, func(t *rapid.T) {
		want := Settings{
			Acceleration: rapid.Bool().Draw(t, "acceleration"),
			Device:       rapid.SampledFrom([]string{"auto", "cpu", "cuda", "cuda:12"}).Draw(t, "device"),
			Precision:    rapid.SampledFrom([]int{64, 32}).Draw(t, "precision"),
			BatchSize:    rapid.IntRange(0, maxBatchSize).Draw(t, "batch"),
			Threads:      rapid.IntRange(0, maxThreads).Draw(t, "threads"),
			Theme:        rapid.SampledFrom([]Theme{System, Dark, Light}).Draw(t, "theme"),
		}
		if keptAs, err := Save(path, want); keptAs != "" || err != nil {
			t.Fatalf("Save = %q, %v", keptAs, err)
		}
		if got, err := Load(path); err != nil || got != want {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
	})
	if _, err := Save(path, Settings{Threads: -1, Theme: Dark}); err == nil {
		t.Error("saved settings that would not load")
	}
}

func TestDamagedFilesAreReportedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	kept := map[string]string{}
	for line, want := range map[string]string{
		"theme = ":           "not valid TOML",
		"theme = 'pink'":     "theme must be system, dark or light",
		"thread = 2":         `unknown key "thread"`,
		"threads = -1":       "threads must be 0",
		"batch_size = 1.5":   "batch_size must be 0",
		"device = 'gpu'":     "device must be auto",
		"[device]":           "device must be auto",
		"version = 2\nx = 1": "the file is of version 2",
		"\x00\x00":           "not valid TOML",
	} {
		text := "acceleration = false\n" + line
		write(t, path, text)
		got, err := Load(path)
		if e, ok := errors.AsType[*DamagedError](err); !ok || e.Line != 2 || !strings.HasPrefix(e.Message, want) || got != Default() {
			t.Errorf("%q: got %+v, %v, want the defaults and line 2: %s", line, got, err, want)
		}
		keptAs, err := Save(path, inFixture)
		if got, loadErr := Load(path); err != nil || loadErr != nil || got != inFixture || kept[keptAs] != "" {
			t.Fatalf("%q: Save = %q, %v; then Load = %+v, %v", line, keptAs, err, got, loadErr)
		}
		kept[keptAs] = text
	}
	for name, want := range kept {
		if got := read(t, name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestSaveKeepsComments(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	write(t, path, "# Leave one core free.\nthreads = 7 # of 8\n# The end.\n")
	if _, err := Save(path, inFixture); err != nil {
		t.Fatal(err)
	}
	if got := read(t, path); !strings.Contains(got, "# Leave one core free.\nthreads = 3 # of 8\n") || !strings.HasSuffix(got, "# The end.\n") {
		t.Errorf("saved as\n%s", got)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("WARPDESK_HOME", "home")
	if got, err := DefaultPath(); err != nil || got != filepath.Join("home", "settings.toml") {
		t.Errorf("DefaultPath = %q, %v", got, err)
	}

	t.Setenv("WARPDESK_ACCELERATION", "On")
	t.Setenv("WARPDESK_DEVICE", "")
	t.Setenv("WARPDESK_BATCH_SIZE", "auto")
	want := inFixture
	want.Acceleration, want.BatchSize = true, 0
	if got, err := inFixture.WithEnvironment(); err != nil || got != want {
		t.Errorf("got %+v, %v, want %+v", got, err, want)
	}

	t.Setenv("WARPDESK_BATCH_SIZE", "many")
	if _, err := inFixture.WithEnvironment(); err == nil || !strings.HasPrefix(err.Error(), "WARPDESK_BATCH_SIZE must be") {
		t.Errorf("got %v, want an error that names the variable", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(inFixture.text(nil))
	f.Add("# a\n'THEME' = '''\ndark''' # b\n")
	f.Fuzz(func(t *testing.T, text string) {
		want, file, err := parse("", []byte(text))
		if err != nil {
			return
		}
		if got, _, err := parse("", []byte(want.text(file))); err != nil || got != want {
			t.Fatalf("after saving: got %+v, %v, want %+v", got, err, want)
		}
	})
}
