package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/warpdesk/warpdesk/engine"
	"github.com/warpdesk/warpdesk/settings"
	"github.com/warpdesk/warpdesk/ui/internal/history"
	"github.com/warpdesk/warpdesk/ui/internal/widgets"
)

// deviceChoice is the settings that depend on what devices there are: which to
// use, and at what precision.
type deviceChoice struct {
	page *settingsPage

	device   *widget.Select
	ids      []string        // of its options
	partners *fyne.Container // a check for each card that could share a sweep
	problems *widgets.Text

	precision *widget.Select
	advice    *widgets.Text
	forced    bool // the precision is 32 only because the card has no other
}

const autoID = "auto"

var precisionLabels = map[int]string{64: "64 bits", 32: "32 bits"}

func newDeviceChoice(p *settingsPage) *deviceChoice {
	c := &deviceChoice{
		page: p, partners: widgets.Column(0),
		problems: widgets.NewNote("", theme.ColorNameWarning), advice: widgets.NewNote("", theme.ColorNameWarning),
	}
	c.device = &widget.Select{PlaceHolder: "Looking for devices…", OnChanged: func(string) { c.use(c.ids[c.device.SelectedIndex()]) }}
	c.precision = &widget.Select{Options: []string{precisionLabels[64], precisionLabels[32]}, OnChanged: func(string) {
		c.forced = false
		p.setPrecision([]int{64, 32}[c.precision.SelectedIndex()])
	}}
	return c
}

// use chooses a device, or several cards of one back end.
func (c *deviceChoice) use(ids ...string) {
	device := ids[0]
	for _, id := range ids[1:] {
		device += "," + id[strings.Index(id, ":")+1:]
	}
	bits, only32 := c.page.current.Precision, c.only32(ids) != ""
	switch {
	case only32 && bits != 32:
		bits, c.forced = 32, true
	case !only32 && c.forced:
		bits, c.forced = 64, false
	}
	if bits != c.page.current.Precision {
		c.page.setPrecision(bits)
	}
	c.page.change(func(s *settings.Settings) { s.Device = device })
}

// only32 returns the first of some devices that lacks 64 bits, or "".
func (c *deviceChoice) only32(ids []string) string {
	for _, d := range c.page.shell.devices {
		if d.Only32 && slices.Contains(ids, d.ID) {
			return d.ID
		}
	}
	return ""
}

// show brings the controls in line with the settings and the devices.
func (c *deviceChoice) show() {
	devices, current := c.page.shell.devices, c.page.current
	chosen := history.IDs(current.Device)
	c.showPrecision(chosen)
	if devices == nil {
		return
	}
	usable := slices.DeleteFunc(slices.Clone(devices), func(d engine.Device) bool { return d.Err != nil })
	for _, id := range chosen {
		if id != autoID && !slices.ContainsFunc(usable, func(d engine.Device) bool { return d.ID == id }) {
			usable = append(usable, engine.Device{ID: id, Name: "not available"})
		}
	}
	c.ids, c.device.Options, c.partners.Objects = []string{autoID}, []string{"Automatic"}, nil
	backend, _, _ := strings.Cut(chosen[0], ":")
	for _, d := range usable {
		label := d.String()
		if d.Only32 {
			label += ", 32 bits only"
		}
		c.ids, c.device.Options = append(c.ids, d.ID), append(c.device.Options, label)
		if d.ID != chosen[0] && strings.HasPrefix(d.ID, backend+":") {
			c.partners.Add(c.partner(d.ID, label, chosen))
		}
	}
	c.device.Selected = c.device.Options[slices.Index(c.ids, chosen[0])]
	c.device.Refresh()
	c.partners.Refresh()
	problems := deviceProblems(devices)
	if !current.Acceleration && chosen[0] != autoID && chosen[0] != cpuID {
		problems = strings.TrimSpace("Acceleration is off, so this device is not used.\n" + problems)
	}
	c.problems.Set(problems)
}

func (c *deviceChoice) partner(id, label string, chosen []string) *widget.Check {
	return &widget.Check{Text: "Share each sweep with " + label, Checked: slices.Contains(chosen, id), OnChanged: func(on bool) {
		ids := slices.DeleteFunc(slices.Clone(chosen), func(other string) bool { return other == id })
		if on {
			ids = append(ids, id)
		}
		c.use(ids...)
	}}
}

func (c *deviceChoice) showPrecision(chosen []string) {
	s, current := c.page.shell, c.page.current
	c.precision.Selected = precisionLabels[64]
	if current.Precision == 32 {
		c.precision.Selected = precisionLabels[32]
	}
	only32 := c.only32(chosen)
	widgets.SetEnabled(c.precision, only32 == "" || current.Precision != 32)
	c.precision.Refresh()

	if chosen[0] == autoID {
		for _, d := range s.devices {
			if d.GPU {
				chosen = append(chosen, d.ID)
			}
		}
	}
	switch advice := advise32(func(id string) *engine.Speeds { return s.speeds[id] }, chosen...); {
	case only32 != "":
		c.advice.SetColored(only32+" has no 64-bit arithmetic, so it requires 32 bits.", theme.ColorNameWarning)
	case advice != "" && current.Acceleration:
		c.advice.SetColored("32 bits are recommended: "+advice, theme.ColorNameSuccess)
	default:
		c.advice.Set("")
	}
}
