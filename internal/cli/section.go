package cli

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	indent     = "  "
	labelWidth = 20
	textWidth  = 80
)

// A section is a titled part of a report. One without lines is left out.
type section struct {
	title string
	lines []string
}

func (s *section) String() string {
	return printable(strings.Join(append([]string{s.title}, s.lines...), "\n"+indent)) + "\n"
}

// fact adds a labelled value, unless it is empty.
func (s *section) fact(label, value string) {
	if value != "" {
		s.lines = append(s.lines, fmt.Sprintf("%-*s%s", labelWidth, label, value))
	}
}

// prose adds text, broken into lines between words.
func (s *section) prose(text string) {
	width := textWidth
	for word := range strings.FieldsSeq(text) {
		length := utf8.RuneCountInString(word)
		if width += 1 + length; width > textWidth {
			s.lines, width = append(s.lines, word), len(indent)+length
		} else {
			s.lines[len(s.lines)-1] += " " + word
		}
	}
}

// printable keeps a user's text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
