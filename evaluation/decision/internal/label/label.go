package label

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// longestLabel is the most bytes that are kept of a label. A longer one keeps about keptPrefix.
	longestLabel = 128
	keptPrefix   = 64
	digestBytes  = 16
)

// Shorten returns what stands for a label of any length: the label itself, or else its start and a digest of it.
// Shortening it again changes nothing.
func Shorten(label string) string {
	if len(label) <= longestLabel {
		return label
	}
	end := keptPrefix
	for end > keptPrefix-utf8.UTFMax && !utf8.RuneStart(label[end]) {
		end--
	}
	digest := sha256.Sum256([]byte(label))
	return label[:end] + "…" + hex.EncodeToString(digest[:digestBytes])
}

// AppendShortened appends each label, shortened.
func AppendShortened(to, labels []string) []string {
	for _, label := range labels {
		to = append(to, Shorten(label))
	}
	return to
}

// Describe writes a context like "tier=free, region=eu".
func Describe(columns, values []string, show func(label string) string) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = fmt.Sprintf("%s=%s", column, show(values[i]))
	}
	return strings.Join(parts, ", ")
}

// mostShown is the most characters of a label that a message has.
const mostShown = 60

// Truncate returns as much of a label as a message shows.
func Truncate(label string) string { return fmt.Sprintf("%.*s", mostShown, label) }

// Quote writes a label or a number of the log as an evaluation.RowError has it.
func Quote[Cell string | float64](cell Cell) string {
	return fmt.Sprintf("%.*q", mostShown, fmt.Sprint(cell))
}

// QuoteList quotes the first few labels.
func QuoteList(labels []string) string {
	const most = 8
	var parts []string
	for _, label := range labels[:min(most, len(labels))] {
		parts = append(parts, Quote(label))
	}
	if len(labels) > most {
		parts = append(parts, "…")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
