package docs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryRelativeLinkLeadsSomewhere(t *testing.T) {
	texts, total := pages(t), 0
	for name, page := range texts {
		for _, link := range Links(page) {
			total++
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if hasAnchor && !slices.Contains(Anchors(texts[target]), anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", name, link, target)
			}
		}
	}
	if total == 0 {
		t.Error("no page has a link")
	}
}

func TestLinksAndHeadingsAreToldFromCode(t *testing.T) {
	page := "# The `init` command, again\n\n[a\nlink](a.md#b), ![a picture](c.png), [a site](https://example.com) and `[code](d.md)`.\n\n" +
		"```sh\n# a comment\n[code](e.md)\n```\n\n## Status\n\n[`here`](#status)\n\n### Status\n"
	if got, want := Links(page), []string{"a.md#b", "c.png", "#status"}; !slices.Equal(got, want) {
		t.Errorf("got the links %q, want %q", got, want)
	}
	if got, want := Anchors(page), []string{"the-init-command-again", "status", "status-1"}; !slices.Equal(got, want) {
		t.Errorf("got the anchors %q, want %q", got, want)
	}
}
