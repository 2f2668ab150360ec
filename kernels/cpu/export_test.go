package cpu

import "github.com/warpdesk/warpdesk/kernels"

// EveryISA returns a device for each instruction set that this processor has.
func EveryISA(threads int) []kernels.Device {
	var devices []kernels.Device
	for _, set := range available() {
		devices = append(devices, newDevice(threads, set))
	}
	return devices
}
