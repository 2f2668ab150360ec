package tomlfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Statement is a table header or a key with its value, and their comments.
type Statement struct {
	Path   []string // the full key
	Above  string   // the comment lines and blank lines before it, and comments inside it
	Beside string   // the comment that ends its line, with the space before it

	header         bool
	key            string // as written, with a header's brackets
	keyAt, valueAt int
}

// scan cuts the text into statements. It runs before the TOML library so that
// it can refuse deep nesting, and means nothing unless the text is then valid.
func (f *File) scan() *Error {
	var above strings.Builder
	for at := 0; at < len(f.Text); {
		line, _, _ := strings.Cut(f.Text[at:], "\n")
		body := strings.TrimLeft(line, " \t")
		if body == "" || body[0] == '#' {
			above.WriteString(line + "\n")
			at += len(line) + 1
			continue
		}
		s := Statement{Above: above.String(), header: body[0] == '[', keyAt: at + len(line) - len(body)}
		end, err := f.scanStatement(&s)
		if err != nil {
			return err
		}
		f.Statements = append(f.Statements, s)
		above.Reset()
		at = end + 1
	}
	f.Tail = above.String()
	return nil
}

// scanStatement fills in s and returns the offset of the line end that closes it.
func (f *File) scanStatement(s *Statement) (int, *Error) {
	var inside strings.Builder
	text, depth, dots := f.Text, 0, 0
	s.valueAt = s.keyAt
	i := s.keyAt
	for ; i < len(text) && (text[i] != '\n' || depth > 0); i++ {
		switch text[i] {
		case '"', '\'':
			i = stringEnd(text, i) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if s.header {
				s.key = text[s.keyAt : i+1]
			}
		case '.':
			dots++
		case ',':
			dots = 0
		case '=':
			if s.key == "" {
				s.key = text[s.keyAt:i]
				s.valueAt = len(text) - len(strings.TrimLeft(text[i+1:], " \t"))
			}
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			if depth > 0 {
				inside.WriteString(comment + "\n")
			} else {
				s.Beside = text[len(strings.TrimRight(text[:i], " \t")):i] + comment
			}
			i += len(comment) - 1
		}
		if depth+dots > maxDepth {
			return 0, f.errorAt(i, fmt.Sprintf("nested more than %d deep", maxDepth))
		}
	}
	s.Above += inside.String()
	return i, nil
}

// delimiter returns the quotes that open the string at the start of text.
func delimiter(text string) string {
	if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
		return text[:3]
	}
	return text[:1]
}

// stringEnd returns the offset after the string that starts at text[at].
func stringEnd(text string, at int) int {
	quotes := delimiter(text[at:])
	for i := at + len(quotes); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quotes[0] == '"':
			i++
		case text[i] == '\n' && len(quotes) == 1:
			return i
		case strings.HasPrefix(text[i:], quotes):
			if len(quotes) == 1 {
				return i + 1
			}
			// The content may end in quotes of its own.
			return len(text) - len(strings.TrimLeft(text[i:], quotes[:1]))
		}
	}
	return len(text)
}

// Locate returns the offset in the file of byte n of node's string value. For
// any other value it returns where the value starts.
func (f *File) Locate(node *Node, n int) int {
	at := node.ValueAt
	value, ok := node.Value.(string)
	if !ok || at >= len(f.Text) || !strings.ContainsAny(f.Text[at:at+1], `"'`) {
		return at
	}
	quotes := delimiter(f.Text[at:])
	if at += len(quotes); strings.HasPrefix(f.Text[at:], "\n") {
		at++
	}
	for i := 0; at < len(f.Text)-1; {
		escaped := quotes[0] == '"' && f.Text[at] == '\\'
		if escaped && strings.ContainsRune(" \t\n", rune(f.Text[at+1])) {
			at = len(f.Text) - len(strings.TrimLeft(f.Text[at+1:], " \t\n")) // a continued line
			continue
		}
		if i >= min(n, len(value)) {
			break
		}
		_, size := utf8.DecodeRuneInString(value[i:])
		i += size
		if escaped {
			size = 2 + escapeDigits[f.Text[at+1]]
		}
		at += size
	}
	return at
}

var escapeDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// Quote returns s as a TOML string on one line.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case strings.ContainsRune("\"\\\n\t", r):
			b.WriteString(strconv.Quote(string(r))[1:3]) // Go escapes these as TOML does
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
