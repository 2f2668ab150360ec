package opencl

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/opencl/internal/cl"
	"github.com/warpdesk/warpdesk/kernels/src"
)

// groupItems is a whole number of every vendor's warps.
const groupItems = 64

// An entry is a compiled kernel.
type entry struct {
	kernel     cl.Kernel
	groupItems int
	// arguments is held from setting the kernel's arguments until its launch has copied them.
	arguments sync.Mutex
}

// source returns the kernel source as one text, since a driver can include only files on disk.
func source(p kernels.Precision) string {
	var text strings.Builder
	fmt.Fprintf(&text, "#define PRECISION %d\n", p.Bits())
	if p == kernels.Float64 {
		text.WriteString("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n")
	}
	include(&text, "kernels.h")
	return text.String()
}

// include writes a header with those that it includes, marked so that a compiler's log names them.
func include(text *strings.Builder, name string) {
	if strings.HasPrefix(name, "dialect_") && name != "dialect_opencl.h" {
		return
	}
	header, err := src.Headers.ReadFile(name)
	if err != nil {
		fmt.Fprintf(text, "#error %v\n", err)
	}
	fmt.Fprintf(text, "#line 1 %q\n", name)
	for i, line := range strings.Split(string(header), "\n") {
		rest, ok := strings.CutPrefix(line, `#include "`)
		if !ok {
			text.WriteString(line + "\n")
			continue
		}
		inner, _, _ := strings.Cut(rest, `"`)
		include(text, inner)
		fmt.Fprintf(text, "#line %d %q\n", i+2, name)
	}
}

func buildOptions(c card, p kernels.Precision) string {
	// Some compilers count their warnings on standard error.
	options := "-cl-std=CL1.2 -w"
	if p == kernels.Float32 {
		options += " -cl-single-precision-constant"
		if c.properties.ExactDivide32 {
			options += " -cl-fp32-correctly-rounded-divide-sqrt"
		}
	}
	return options
}

// build compiles the kernels of one precision.
func (d *device) build(p kernels.Precision, source string) (err error) {
	program, err := d.context.Build(source, buildOptions(d.card, p))
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, program.Release()) }() // its kernels keep it alive
	for _, k := range kernels.All() {
		if k.Precision() != p {
			continue
		}
		kernel, err := program.Kernel(k.String())
		if err != nil {
			return fmt.Errorf("%s: %w", k, err)
		}
		largest, err := kernel.LargestGroup()
		d.entries[k] = &entry{kernel: kernel, groupItems: max(1, min(largest, groupItems))}
		if err != nil {
			return fmt.Errorf("%s: %w", k, err)
		}
	}
	return nil
}
