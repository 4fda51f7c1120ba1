package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plangate/plangate/internal/report"
)

// The layout, in characters.
const (
	Indent     = "  "
	labelWidth = 20
	TextWidth  = 80
)

// A Section is a titled part of a report. One without lines is left out.
type Section struct {
	Title string
	Lines []string
	// Parts is what the lines were laid out from.
	Parts report.Section
}

// Content is the section for a page, which lays it out in its own way.
func (s Section) Content() report.Section {
	s.Parts.Title = Printable(s.Title)
	return s.Parts
}

func (s Section) String() string {
	return Printable(strings.Join(append([]string{s.Title}, s.Lines...), "\n"+Indent)) + "\n"
}

// Fact adds a labelled value, unless it is empty.
func (s *Section) Fact(label, value string) {
	if value != "" {
		s.Lines = append(s.Lines, fmt.Sprintf("%-*s%s", labelWidth, label, value))
		s.Parts.Facts = append(s.Parts.Facts, report.Fact{Label: Printable(label), Value: Printable(value)})
	}
}

// Prose adds text, broken into lines between words.
func (s *Section) Prose(text string) {
	s.Parts.Paragraphs = append(s.Parts.Paragraphs, Printable(text))
	width := TextWidth
	for word := range strings.FieldsSeq(text) {
		length := utf8.RuneCountInString(word)
		if width += 1 + length; width > TextWidth {
			s.Lines, width = append(s.Lines, word), len(Indent)+length
		} else {
			s.Lines[len(s.Lines)-1] += " " + word
		}
	}
}

// YAML adds text to copy, whose lines stay whole.
func (s *Section) YAML(text string) {
	s.Lines, s.Parts.YAML = append(s.Lines, strings.Split(text, "\n")...), text
}

// Printable keeps a user's text from driving the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
