//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v, want %q", path, got, err, want)
	}
}

func TestFailureLeavesOnlyTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a", text("old")))
	err := Write("a", func(w io.Writer) error {
		must(t, text("new")(w))
		wantContent(t, "a", "old")
		return io.ErrShortWrite
	})
	if entries, _ := os.ReadDir("."); !errors.Is(err, io.ErrShortWrite) || len(entries) != 1 {
		t.Errorf("got %v and the files %v", err, entries)
	}
	wantContent(t, "a", "old")
}

func TestModeAndLinksAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("d", 0o750), os.Symlink("../a", "d/link"))
	must(t, Write("d/link", text("first")), os.Chmod("a", 0o604), Write("d/link", text("second")))
	wantContent(t, "a", "second")
	if info, err := os.Stat("a"); err != nil || info.Mode() != 0o604 {
		t.Errorf("got %v, %v, want mode 0604", info, err)
	}
}

func TestStreamsAreWrittenDirectly(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", w.Fd()), text("piped")), w.Close())
	if got, err := io.ReadAll(r); err != nil || string(got) != "piped" {
		t.Errorf("got %q, %v", got, err)
	}

	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	must(t, text("old ")(log), Write(fmt.Sprint("/dev/fd/", log.Fd()), text("new")), log.Close())
	wantContent(t, "log", "old new")
}

func TestErrorNamesTheTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := Write("no/a", text("")); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "write no/a: ") {
		t.Errorf("got %v", err)
	}
}
