//go:build cuda

// Package standin loads the stand-ins for the NVIDIA driver and for NVML into a
// test, and steers them. `make standin` builds them from the folders src and nvml.
package standin

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

static void *other_library(void *standin, const char *name) {
	void *first = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
	return first == standin ? NULL : first;
}
static void set(void *lib, const char *text) { ((void (*)(const char *))dlsym(lib, "standin_set"))(text); }
static void reset(void *lib) { ((void (*)(void))dlsym(lib, "standin_reset"))(); }
static long count(void *lib, const char *what) { return ((long (*)(const char *))dlsym(lib, "standin_count"))(what); }
static char *take_mistakes(void *lib) { return ((char *(*)(void))dlsym(lib, "standin_take_mistakes"))(); }
static char *failed_call(void *lib) { return ((char *(*)(void))dlsym(lib, "standin_failed_call"))(); }
*/
import "C"

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"
)

// A Driver is the stand-in, as loaded into this process.
type Driver struct {
	lib          unsafe.Pointer
	leaksAllowed bool
}

// Path returns the stand-in's file.
func Path(t testing.TB) string {
	t.Helper()
	path := os.Getenv("WARPDESK_STANDIN_LIBRARY")
	// Stat also tells the test cache that results depend on the file.
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("no stand-in driver at WARPDESK_STANDIN_LIBRARY=%q; run the tests with `make test`", path)
	}
	return path
}

// Symbols returns the stand-in's calls, which are just those that the back end
// makes, by their names in the library.
func Symbols(t testing.TB) []string {
	t.Helper()
	library, err := elf.Open(Path(t))
	if err != nil {
		t.Fatal(err)
	}
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	var calls []string
	for _, s := range symbols {
		if strings.HasPrefix(s.Name, "cu") {
			calls = append(calls, s.Name)
		}
	}
	if len(calls) == 0 {
		t.Fatalf("the stand-in exports no calls: %v", err)
	}
	return calls
}

// load puts a stand-in first: once a library of a name is loaded, the loader
// looks for no other.
func load(t testing.TB, file string) unsafe.Pointer {
	t.Helper()
	_, _ = os.Stat(file) // for the test cache
	path, name := C.CString(file), C.CString(filepath.Base(file))
	defer C.free(unsafe.Pointer(path))
	defer C.free(unsafe.Pointer(name))
	lib := C.dlopen(path, C.RTLD_LAZY)
	if lib == nil {
		t.Fatalf("the stand-in does not load: %s", C.GoString(C.dlerror()))
	}
	if C.other_library(lib, name) != nil {
		t.Skip("this process has already loaded a real driver")
	}
	return lib
}

// Use makes the stand-in this process's driver, with the settings that Set
// takes. When the test ends, it fails for any mistake or leak that the stand-in
// saw, and the stand-in's cards vanish.
func Use(t testing.TB, settings string) *Driver {
	t.Helper()
	d := &Driver{lib: load(t, Path(t))}
	load(t, filepath.Join(filepath.Dir(Path(t)), "libnvidia-ml.so.1"))
	C.reset(d.lib)
	d.Set(settings)
	contexts := d.Count("contexts")
	t.Cleanup(func() {
		if mistakes := d.TakeMistakes(); mistakes != "" {
			t.Errorf("the driver was misused:\n%s", mistakes)
		}
		if n := d.Count("contexts") - contexts; n > 0 {
			t.Errorf("%d devices were not closed", n)
		}
		if n := d.Count("leaks"); n > 0 && !d.leaksAllowed {
			t.Errorf("%d allocations, streams, events or modules were not released", n)
		}
		C.reset(d.lib)
		d.Set("cards=0")
	})
	return d
}

// Set replaces the settings with these, given as words such as "cards=2". A
// program that loads the stand-in by itself takes them from WARPDESK_STANDIN.
//
//	cards       the number of cards (1)
//	memory      each card's bytes (2 GiB)
//	version     the driver's CUDA version (12000)
//	capability  each card's compute capability (86)
//	hidden      how many of the first cards only NVML sees (0)
//	watchdog    if 1, the cards say that they limit a kernel's time
//	corrupt     if 1, downloads succeed with one bit in 32 flipped
//	nvml        what NVML's Init returns (0)
//	fail        the call to fail, such as cuMemAlloc, or * for any
//	after       how many such calls succeed first (0)
//	code        the error to fail with (999)
//	again       if 1, that call fails every time from then on
//	forever     if 1, every later call of any name fails too
//	hold        if 1, the next wait blocks until the next Set
func (d *Driver) Set(settings string) {
	text := C.CString(settings)
	defer C.free(unsafe.Pointer(text))
	C.set(d.lib, text)
}

// Count returns how often a call such as "cuMemAlloc" was made since Use, or
// one of these:
//
//	contexts      contexts alive
//	leaks         things still alive when their context was destroyed
//	device bytes  device memory allocated now
//	pinned bytes  pinned memory ever allocated
//	work done     copies, launches and event records that have run
//	held          waits that the setting hold has blocked
func (d *Driver) Count(what string) int {
	text := C.CString(what)
	defer C.free(unsafe.Pointer(text))
	return int(C.count(d.lib, text))
}

// AllowLeaks is for tests that lose a device, which then frees nothing singly.
func (d *Driver) AllowLeaks() { d.leaksAllowed = true }

// TakeMistakes returns a line for each misuse of the driver, and forgets them.
func (d *Driver) TakeMistakes() string { return takeString(C.take_mistakes(d.lib)) }

// FailedCall returns the call that the setting fail hit, or "".
func (d *Driver) FailedCall() string { return takeString(C.failed_call(d.lib)) }

func takeString(text *C.char) string {
	defer C.free(unsafe.Pointer(text))
	return C.GoString(text)
}
