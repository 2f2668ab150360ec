package app

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// doctorOn runs the program, in a process of its own, with the stand-ins in a folder as its drivers.
func doctorOn(t *testing.T, libraries, machine string, args ...string) (out []byte, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "warpdesk", append([]string{"doctor"}, args...)...)
	cmd.Env = append(os.Environ(), "LD_LIBRARY_PATH="+libraries, "WARPDESK_STANDIN="+machine, "LC_ALL=C", "OCL_ICD_VENDORS="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out, cmd.ProcessState.ExitCode()
}

func standIns(t *testing.T) string {
	t.Helper()
	isolate(t)
	library := os.Getenv("WARPDESK_STANDIN_LIBRARY")
	if _, err := os.Stat(library); err != nil {
		t.Skip("there is no stand-in driver; `make test` builds it where it finds cuda.h")
	}
	return filepath.Dir(library)
}

func TestDoctorOnStandIns(t *testing.T) {
	libraries := standIns(t)
	for machine, c := range map[string]struct {
		status int
		want   []string
	}{
		"": {exitDone, []string{
			"cuda:0,Memory of others,,256 MiB,,268435456,bytes", "cuda:0,Memory clock,,n/a,,,MHz", "cuda:0,Process,,stand-in-desktop ",
			"cuda:0,Kernel load,passed", "cuda:0,Self-test of window,passed", "NVML,Readings,passed",
		}},
		"version=11080 nvml=12": {exitFailed, []string{"CUDA,Driver,failed,.*too old.*,update", "CUDA,Cards,skipped", "NVML,Readings,skipped"}},
		"fail=cuInit code=803 again=1 nvml=18": {exitFailed, []string{
			"CUDA,Driver,failed,.*after an update.*,restart", "NVML,Readings,failed,.*after an update.*,restart",
		}},
		"hidden=1": {exitFailed, []string{"CUDA,Cards,failed,.*NVML sees", "unused card,Name,,CUDA stand-in 0"}},
	} {
		t.Run(machine, func(t *testing.T) {
			out, status := doctorOn(t, libraries, machine)
			if status != c.status {
				t.Errorf("the status is %d, want %d", status, c.status)
			}
			for _, row := range c.want {
				if !regexp.MustCompile("(?m)^" + row).Match(out) {
					t.Errorf("no row is %q in\n%s", row, out)
				}
			}
		})
	}
}

func TestDoctorWithNoDriver(t *testing.T) {
	isolate(t)
	out, status := doctorOn(t, "", "")
	if !regexp.MustCompile(`no NVIDIA driver is installed|built without CUDA`).Match(out) || bytes.Contains(out, []byte("NVML sees")) {
		t.Skip("this machine has a driver")
	}
	if status != exitDone || bytes.Contains(out, []byte(",failed,")) || !regexp.MustCompile(`CUDA,\w+,skipped,.+,install`).Match(out) {
		t.Errorf("status %d\n%s", status, out)
	}
}

func TestReportOfADamagedDriverHasNoPath(t *testing.T) {
	standIns(t)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "libcuda.so.1"), []byte("not a library"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, status := doctorOn(t, folder, "", "--device", "cuda", "--report")
	if status != exitFailed || !bytes.Contains(out, []byte("does not load (<path>: ")) || bytes.Contains(out, []byte(folder)) {
		t.Errorf("status %d\n%s", status, out)
	}
}
