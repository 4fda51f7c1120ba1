// Package spelling finds the name that a mistyped one was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to name, if one is close: a few edits away,
// or the same but for a suffix such as " (%)". Letter case counts for nothing.
func Nearest(name string, candidates []string) (string, bool) {
	name = strings.ToLower(name)
	allowed := min(3, (len(name)+1)/3)
	nearest, least := "", allowed+1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := least
		switch {
		case strings.HasPrefix(lower, name) && strings.IndexAny(lower[len(name):], " _([") == 0:
			distance = 0
		case len(lower) <= len(name)+allowed:
			distance = levenshtein.ComputeDistance(name, lower)
		}
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest, least <= allowed
}
