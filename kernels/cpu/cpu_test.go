package cpu_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/internal/backendtest"
)

func TestEveryInstructionSet(t *testing.T) {
	for _, dev := range cpu.EveryISA(3) {
		t.Run(dev.Info().Name, func(t *testing.T) { backendtest.Run(t, dev) })
	}
}

// A machine without AVX-512 cannot show a fused multiply-add by its results, so read the code.
func TestNoFusedMultiplyAdd(t *testing.T) {
	if _, err := exec.LookPath("objdump"); err != nil {
		t.Skip("objdump is not installed")
	}
	archive, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	unpack := exec.Command("go", "tool", "pack", "x", strings.TrimSpace(string(archive)))
	unpack.Dir = dir
	if out, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	objects, _ := filepath.Glob(filepath.Join(dir, "_x*.o"))
	code, err := exec.Command("objdump", append([]string{"-d", "--no-show-raw-insn"}, objects...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(code), "<simulate_64>:") || runtime.GOARCH == "amd64" && !strings.Contains(string(code), "%zmm") {
		t.Fatal("the disassembly lacks the kernels")
	}
	if fused := regexp.MustCompile(`\s(v?fn?m(add|sub)|fml[as])\w*\s.*`).Find(code); fused != nil {
		t.Errorf("the kernels contain%s", fused)
	}
}
