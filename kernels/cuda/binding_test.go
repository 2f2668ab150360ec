//go:build cuda

package cuda

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels/cuda/internal/standin"
)

func openELF(t *testing.T, path string) *elf.File {
	t.Helper()
	f, err := elf.Open(path)
	must(t, err)
	closeLater(t, f)
	return f
}

// openWith returns what a new process says on opening a card with this library as its driver.
func openWith(t *testing.T, library []byte, settings string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "libcuda.so.1"), library, 0o600))
	return rerun(t, "open", []string{"LD_LIBRARY_PATH=" + dir, "WARPDESK_STANDIN=" + settings})
}

func readStandIn(t *testing.T) []byte {
	t.Helper()
	library, err := os.ReadFile(standin.Path(t))
	must(t, err)
	return library
}

func TestProgramBindsTheDriverLate(t *testing.T) {
	program := openELF(t, os.Args[0])
	libraries, err := program.ImportedLibraries()
	must(t, err)
	if slices.ContainsFunc(libraries, func(name string) bool { return strings.Contains(name, "libcuda") }) {
		t.Errorf("the program needs %v to start", libraries)
	}
	for tag, now := range map[elf.DynTag]uint64{
		elf.DT_BIND_NOW: 0,
		elf.DT_FLAGS:    uint64(elf.DF_BIND_NOW),
		elf.DT_FLAGS_1:  uint64(elf.DF_1_NOW),
	} {
		values, err := program.DynValue(tag)
		must(t, err)
		if len(values) > 0 && values[0]&now == now {
			t.Errorf("%v asks for every symbol to be bound at the start", tag)
		}
	}
}

func TestNoDriver(t *testing.T) {
	if _, err := os.Stat("/proc/driver/nvidia"); err == nil {
		t.Skip("this machine has a driver")
	}
	got := rerun(t, "open", []string{"LD_LIBRARY_PATH="})
	if strings.HasPrefix(got, "opened") {
		t.Skip("this machine has a driver")
	}
	wantText(t, got, "no NVIDIA driver is installed")
}

func TestDriverFoundAtRunTime(t *testing.T) {
	if got := openWith(t, readStandIn(t), ""); got != "opened CUDA stand-in 0\n" {
		t.Errorf("the program printed %q", got)
	}
}

func TestDamagedDriver(t *testing.T) {
	wantText(t, openWith(t, []byte("not a library"), ""), "does not load", "libcuda.so.1", "reinstall")
}

func TestUnusableDriver(t *testing.T) {
	library := readStandIn(t)
	for settings, want := range map[string][]string{
		"fail=cuInit":                    {"unknown error (CUDA error 999)", "reinstall"},
		"fail=cuInit code=803":           {"803", "restart the computer to finish"},
		"fail=cuInit code=34":            {"stubs"},
		"cards=0":                        {"no device"},
		"version=11080":                  {"only CUDA 11.8", "525"},
		"capability=52":                  {"cuda:0", "compute capability 6.1"},
		"fail=cuCtxCreate code=46":       {"cuda:0", "compute mode"},
		"fail=cuModuleLoadData code=221": {"ptxjitcompiler"},
	} {
		t.Run(settings, func(t *testing.T) { wantText(t, openWith(t, library, settings), want...) })
	}
}

func TestDriverThatLacksASymbol(t *testing.T) {
	library := readStandIn(t)
	for _, call := range standin.Symbols(t) {
		without := bytes.ReplaceAll(library, []byte(call+"\x00"), []byte("xx"+call[2:]+"\x00"))
		wantText(t, openWith(t, without, ""), "lacks "+call+";", "update")
	}
}
