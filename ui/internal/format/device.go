package format

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/warpdesk/warpdesk/engine"
)

// Reading writes a whole number and its unit, or "n/a".
func Reading(r engine.Reading, unit string) string {
	if !r.Known {
		return unknown
	}
	return Fixed(r.Value, 0) + unit
}

// Share writes a reading that is a fraction, or "n/a".
func Share(r engine.Reading) string {
	r.Value *= 100
	return Reading(r, "%")
}

// Memory writes a reading in bytes, or "n/a".
func Memory(r engine.Reading) string {
	if !r.Known {
		return unknown
	}
	return Bytes(int64(r.Value))
}

// Device names a device briefly, and owns up to an emulated one.
func Device(d engine.Device) string {
	if d.Emulated {
		return d.ID + " (emulated)"
	}
	return d.ID
}

// Job writes "Sweep on cpu", or only the name of a job that has no device yet.
func Job(job engine.JobRecord) string {
	if job.Usage.Device.ID == "" {
		return job.Name
	}
	return job.Name + " on " + Device(job.Usage.Device)
}

// Failed reports whether a job ended in an error that the user did not ask for.
func Failed(job engine.JobRecord) bool {
	return job.Err != nil && !errors.Is(job.Err, context.Canceled)
}

// Outcome says in a word or two how a job has fared.
func Outcome(job engine.JobRecord) string {
	switch {
	case job.End.IsZero():
		return "Running"
	case Failed(job):
		return "Failed"
	case len(job.Usage.Warnings) > 0:
		return Count(len(job.Usage.Warnings), "warning")
	case job.Err != nil:
		return "Cancelled"
	}
	return "Done"
}

// Abridge cuts text to a number of characters, the last of them an ellipsis.
func Abridge(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}

// Sentence gives one of the engine's messages a capital and a full stop. A first
// word that is not all letters, such as cuda:0, is a name and stays as it is.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	if last, _ := utf8.DecodeLastRuneInString(text); last != '.' && last != '?' {
		text += "."
	}
	for _, r := range text[:len(text)-1] {
		if r == ' ' {
			break
		}
		if !unicode.IsLower(r) {
			return text
		}
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
