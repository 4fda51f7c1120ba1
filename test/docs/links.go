package docs

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	scheme      = regexp.MustCompile(`^[a-z]+:`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	punctuation = regexp.MustCompile(`[^\p{L}\p{N} _-]`)
)

// Links returns the targets of a page's relative links and images, such as "gate.md#status".
func Links(page string) (targets []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		if !scheme.MatchString(match[1]) {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// Anchors returns the anchors that GitHub gives a page's headings. A heading that is repeated
// gets a number.
func Anchors(page string) (anchors []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		if seen[name] > 0 {
			anchor = fmt.Sprintf("%s-%d", name, seen[name])
		}
		seen[name]++
		anchors = append(anchors, anchor)
	}
	return anchors
}
