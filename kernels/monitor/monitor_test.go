package monitor

import (
	"os/exec"
	"strings"
	"testing"
)

func TestShares(t *testing.T) {
	const held = 100
	own, other, unknown := Process{Memory: Of(300), Own: true}, Process{Memory: Of(500)}, Process{}
	for name, c := range map[string]struct {
		card        Card
		own, others Reading
	}{
		"NVML knows":        {Card{Used: Of(1000), Processes: []Process{own, other}}, Of(300), Of(700)},
		"in a container":    {Card{Used: Of(1000), Processes: []Process{other}}, Of(held), Of(900)},
		"under WSL":         {Card{Used: Of(1000), Processes: []Process{{Own: true}, unknown}}, Of(held), Of(900)},
		"unified memory":    {Card{Processes: []Process{own, other, unknown, other}}, Of(300), Of(1000)},
		"nothing is known":  {Card{Processes: []Process{unknown}}, Of(held), Reading{}},
		"NVML is behind us": {Card{Used: Of(50)}, Of(held), Of(0)},
	} {
		if own, others := c.card.Shares(held); own != c.own || others != c.others {
			t.Errorf("%s: got %v and %v, want %v and %v", name, own, others, c.own, c.others)
		}
	}
}

func TestProgramImportsNoMock(t *testing.T) {
	const program = "github.com/warpdesk/warpdesk"
	for _, tags := range []string{"", "cuda", "nogui", "cuda,nogui"} {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-tags", tags, program).Output()
		if err != nil || !strings.Contains(string(out), program+"/kernels/monitor\n") {
			t.Fatalf("with the tags %q, go list did not find this package: %v", tags, err)
		}
		for imported := range strings.FieldsSeq(string(out)) {
			if strings.Contains(imported, "/mock") || strings.HasSuffix(imported, "/standin") || strings.HasSuffix(imported, "/cudatest") {
				t.Errorf("with the tags %q, the program imports %s", tags, imported)
			}
		}
	}
}
