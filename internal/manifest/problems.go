package manifest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// joinProblems makes one error of an object's first few, or nil of none.
func joinProblems(problems []error) error {
	const shown = 8
	var lines []string
	for _, problem := range problems {
		lines = append(lines, problem.Error())
	}
	slices.Sort(lines)
	switch lines = slices.Compact(lines); {
	case len(lines) == 0:
		return nil
	case len(lines) == 1:
		return errors.New(lines[0])
	default:
		return fmt.Errorf("has %d faults:\n  %s", len(lines), strings.Join(lines[:min(shown, len(lines))], "\n  "))
	}
}

var wrongType = regexp.MustCompile(`must be of type (\w+): "(\w+)"`)

func joinFields(fields field.ErrorList) error {
	var problems []error
	for _, f := range fields {
		if types := wrongType.FindStringSubmatch(f.Detail); types != nil {
			problems = append(problems, errors.New(explainType(f.Field, types[1], types[2])))
			continue
		}
		f.Detail = strings.TrimPrefix(f.Detail, f.Field+" in body ")
		problems = append(problems, f)
	}
	return joinProblems(problems)
}

func explainType(path, want, have string) string {
	problem := fmt.Sprintf("%s: must be of type %s, not %s", path, want, have)
	switch {
	case want == "string" && strings.HasPrefix(have, "bool"):
		return problem + `; YAML reads y, n, yes, no, on and off as booleans, so quote it: "y"`
	case want == "string" && (have == "number" || have == "integer"):
		return problem + "; quote it"
	default:
		return problem
	}
}
