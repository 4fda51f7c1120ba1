package decision

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// longestLabel is the most bytes that are kept of a label. A longer one keeps about clippedLabel.
	longestLabel = 128
	clippedLabel = 64
	digestBytes  = 16
)

// shortened stands for a label of any length: it is the label, or else its start and a digest of it.
// Shortening it again changes nothing.
func shortened(label string) string {
	if len(label) <= longestLabel {
		return label
	}
	end := clippedLabel
	for end > clippedLabel-utf8.UTFMax && !utf8.RuneStart(label[end]) {
		end--
	}
	digest := sha256.Sum256([]byte(label))
	return label[:end] + "…" + hex.EncodeToString(digest[:digestBytes])
}

func appendShortened(to, labels []string) []string {
	for _, label := range labels {
		to = append(to, shortened(label))
	}
	return to
}

// shorten overwrites l with the shortened labels of another.
func (l *Labels) shorten(from *Labels) {
	l.Action = shortened(from.Action)
	l.Context, l.Permitted = appendShortened(l.Context[:0], from.Context), appendShortened(l.Permitted[:0], from.Permitted)
}

// Withheld stands for a label that [Problem.Withhold] keeps out of a result.
const Withheld = "(withheld)"

// shown is a label as a result may show it.
func (p Problem) shown(label string) string {
	names := func(plan Plan) bool {
		table, ok := plan.(Table)
		return ok && newChooser(table, p.Context).names(label)
	}
	if p.Withhold && !slices.ContainsFunc(p.plans(), names) {
		return Withheld
	}
	return label
}

// describe reads like "tier=free, region=eu".
func describe(columns, values []string, show func(label string) string) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = fmt.Sprintf("%s=%s", column, show(values[i]))
	}
	return strings.Join(parts, ", ")
}

// mostShown is the most characters of a label that a message has.
const mostShown = 60

func clipped(label string) string { return fmt.Sprintf("%.*s", mostShown, label) }

// quoted is a label or a number of the log, as a [RowError] has it.
func quoted[Cell string | float64](cell Cell) string {
	return fmt.Sprintf("%.*q", mostShown, fmt.Sprint(cell))
}

// quotedList has the first few labels.
func quotedList(labels []string) string {
	const most = 8
	var parts []string
	for _, label := range labels[:min(most, len(labels))] {
		parts = append(parts, quoted(label))
	}
	if len(labels) > most {
		parts = append(parts, "…")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
