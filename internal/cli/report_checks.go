package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli/terminal"
)

// checksSection gives failed checks in full, and passed ones in a line.
func checksSection(a answer) terminal.Section {
	s := terminal.Section{Title: "Checks"}
	var passed []string
	for _, c := range a.Status.Checks {
		if c.Passed {
			passed = append(passed, c.Name)
			continue
		}
		s.Prose(fmt.Sprintf("%s failed. %s", c.Name, c.Message))
	}
	if len(passed) > 0 {
		s.Prose("Passed: " + strings.Join(passed, ", ") + ".")
	}
	if c := a.Status.LoggerCheck; c != nil {
		s.Prose(loggerFinding(c))
	}
	return s
}

func loggerFinding(c *v1alpha1.LoggerCheck) string {
	p := cmp.Or(terminal.Figure(c.PValue), "unknown")
	if !c.Passed {
		return fmt.Sprintf("The logger seems to read %s when it sets %q (p = %s).", c.Column, c.Action, p)
	}
	finding := fmt.Sprintf("The logger shows no sign of reading more than the state (p = %s).", p)
	if c.Detectable != nil {
		finding += fmt.Sprintf(" A partial correlation of %.2g would have shown.", *c.Detectable)
	}
	return finding
}

func warningsSection(a answer) terminal.Section {
	s := terminal.Section{Title: "Warnings"}
	for _, warning := range a.Status.Warnings {
		s.Prose(warning)
	}
	return s
}
