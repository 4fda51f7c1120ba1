package cli

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plangate/plangate/internal/report"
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
	// parts is what the lines were laid out from.
	parts report.Section
}

// content is the section for a page, which lays it out in its own way.
func (s section) content() report.Section {
	s.parts.Title = printable(s.title)
	return s.parts
}

func (s section) String() string {
	return printable(strings.Join(append([]string{s.title}, s.lines...), "\n"+indent)) + "\n"
}

// fact adds a labelled value, unless it is empty.
func (s *section) fact(label, value string) {
	if value != "" {
		s.lines = append(s.lines, fmt.Sprintf("%-*s%s", labelWidth, label, value))
		s.parts.Facts = append(s.parts.Facts, report.Fact{Label: printable(label), Value: printable(value)})
	}
}

// prose adds text, broken into lines between words.
func (s *section) prose(text string) {
	s.parts.Paragraphs = append(s.parts.Paragraphs, printable(text))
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

// yaml adds text to copy, whose lines stay whole.
func (s *section) yaml(text string) {
	s.lines, s.parts.YAML = append(s.lines, strings.Split(text, "\n")...), text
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
