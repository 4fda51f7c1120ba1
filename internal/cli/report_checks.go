package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/cli/terminal"
)

// checksSection says what the failed checks saw, but for one that the verdict speaks of, and names the passed ones in a line.
func checksSection(a assessment) terminal.Section {
	s := terminal.Section{Title: "Checks"}
	var passed []string
	for _, c := range a.Status.Checks {
		switch at := slices.IndexFunc(a.Failed, func(f evaluation.Check) bool { return f.Name == c.Name }); {
		case c.Passed:
			passed = append(passed, c.Name)
		case at < 0:
			s.Prose(c.Name + " failed, as said above.")
		default:
			s.Prose(fmt.Sprintf("%s failed. %s", c.Name, a.Failed[at].Seen))
		}
	}
	if c := a.Status.LoggerCheck; c != nil && !c.Passed && a.Status.Estimate.EffectiveSamples != nil { // Only weights assume otherwise.
		s.Prose(fmt.Sprintf("The logger seems to read %s when it sets %q (p = %s).", c.Column, c.Action, cmp.Or(terminal.Figure(c.PValue), "unknown")))
	}
	if len(passed) > 0 {
		s.Fact("passed", strings.Join(passed, ", "))
	}
	return s
}

func warningsSection(a assessment) terminal.Section {
	s := terminal.Section{Title: "Warnings"}
	for _, warning := range a.Status.Warnings {
		s.Prose(warning)
	}
	return s
}
