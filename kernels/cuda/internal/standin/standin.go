//go:build cuda

// Package standin loads the stand-in for the NVIDIA driver into a test, and
// steers it. `make standin` builds the stand-in from the folder src.
package standin

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

static void *other_driver(void *standin) {
	void *first = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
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
	"os"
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

// Use makes the stand-in this process's driver, with the settings that Set
// takes. When the test ends, it fails for any mistake or leak that the stand-in
// saw, and the stand-in's cards vanish.
func Use(t testing.TB, settings string) *Driver {
	t.Helper()
	path := C.CString(Path(t))
	defer C.free(unsafe.Pointer(path))
	// Once a library of the driver's name is loaded, the loader looks for no other.
	d := &Driver{lib: C.dlopen(path, C.RTLD_LAZY)}
	if d.lib == nil {
		t.Fatalf("the stand-in driver does not load: %s", C.GoString(C.dlerror()))
	}
	if C.other_driver(d.lib) != nil {
		t.Skip("this process has already loaded a real driver")
	}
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
//	fail        the call to fail, such as cuMemAlloc, or * for any
//	after       how many such calls succeed first (0)
//	code        the error to fail with (999)
//	forever     if 1, every later call fails too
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
