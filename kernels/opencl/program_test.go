package opencl

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
)

// Drivers give no portable view of what they compiled, so this reads the output
// of Clang, which most of them are built on, and which PoCL's package brings.
func TestCompiledCode(t *testing.T) {
	compiler := "clang"
	if versions, _ := filepath.Glob("/usr/bin/clang-[1-9][0-9]"); len(versions) > 0 {
		compiler = versions[len(versions)-1]
	}
	_, err := exec.LookPath(compiler)
	need(t, err)
	for _, p := range []kernels.Precision{kernels.Float64, kernels.Float32} {
		options := strings.Replace(buildOptions(card{properties: cl.Properties{ExactDivide32: true}}, p), " -w", " -Werror", 1)
		cmd := exec.CommandContext(t.Context(), compiler, strings.Fields(options+" -target spir64 -x cl -O0 -S -emit-llvm -o - -")...)
		var log strings.Builder
		cmd.Stdin, cmd.Stderr = strings.NewReader(source(p)), &log
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &log)
		}
		if got := strings.Contains(string(out), "double"); got != (p == kernels.Float64) {
			t.Errorf("whether the %d-bit program holds a double: %v", p.Bits(), got)
		}
		if strings.Contains(string(out), "fmuladd") || strings.Contains(string(out), " contract ") {
			t.Errorf("the %d-bit program may fuse a multiply and an add", p.Bits())
		}
	}
}

func TestExactDivisionIsAskedOnlyOfCardsThatHaveIt(t *testing.T) {
	for _, has := range []bool{false, true} {
		options := buildOptions(card{properties: cl.Properties{ExactDivide32: has}}, kernels.Float32)
		if strings.Contains(options, "correctly-rounded") != has {
			t.Errorf("with exact division %v, the options are %s", has, options)
		}
	}
}

func TestBuildFailureGivesTheLog(t *testing.T) {
	_, err := open(firstCard(t), probe("no_such_name = 1"))
	wantMention(t, err, "opencl:0: build the", "no_such_name", "update the card's driver")
}

func TestBuildPrintsNothing(t *testing.T) {
	c := firstCard(t)
	if isChild() {
		openForTest(t, c, probe("item == 1; ints[item] = 1 / 0")) // two warnings
	} else if out := rerun(t, []string{"POCL_KERNEL_CACHE=0"}); !strings.HasPrefix(out, "PASS\n") {
		t.Errorf("the build printed:\n%s", out)
	}
}
