// Devices lists what scripts/gpu-check is to time. Unlike the engine, it lists
// a card once for each interface that reaches it.
//
// A line has the ID, class, precisions and name, with tabs between them, or
// says why a back end has no device.
package main

import (
	"fmt"
	"runtime"

	"github.com/warpdesk/warpdesk/kernels"
	"github.com/warpdesk/warpdesk/kernels/cpu"
	"github.com/warpdesk/warpdesk/kernels/cuda"
	"github.com/warpdesk/warpdesk/kernels/opencl"
)

var classes = map[kernels.Class]string{kernels.CPU: "cpu", kernels.GPU: "gpu", kernels.Emulated: "emulated"}

func main() {
	show(cpu.New(runtime.NumCPU()).Info())
	list("CUDA", cuda.Devices)
	list("OpenCL", opencl.Devices)
}

func list(backend string, devices func() ([]kernels.Info, error)) {
	infos, err := devices()
	if err != nil {
		fmt.Printf("%s: %v\n", backend, err)
	}
	for _, info := range infos {
		show(info)
	}
}

func show(info kernels.Info) {
	precisions := "64 32"
	if info.Only32 {
		precisions = "32"
	}
	fmt.Printf("%s\t%s\t%s\t%s\n", info.ID, classes[info.Class], precisions, info.Name)
}
