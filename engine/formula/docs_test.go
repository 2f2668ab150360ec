package formula

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of functions in docs/formulas.md")

func TestTheManualListsEveryFunction(t *testing.T) {
	const path, heading = "../../docs/formulas.md", "| function | lines | value |\n| --- | --- | --- |\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(text), heading)
	want += heading
	for _, f := range Functions() {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", f.Signature, strings.Join(f.Lines, ", "), f.Help)
	}
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if string(text) != want {
		t.Error("docs/formulas.md is stale: run go test ./engine/formula -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}
