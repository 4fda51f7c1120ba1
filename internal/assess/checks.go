package assess

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// maxColumnName is the schema's bound on the logger check's names.
const maxColumnName = 256

// setChecks records the checks and the warnings, and sets AssumptionsHold.
func (r *Report) setChecks(result loop.Result) {
	for _, c := range result.Checks {
		r.Status.Checks = append(r.Status.Checks, v1alpha1.Check{
			Name: c.Name, Passed: c.Passed, Shift: finiteIfSet(c.Shift), Message: Clip(c.Message, maxMessage),
		})
	}
	r.warn(result.Warnings...)
	if c := result.LoggerCheck; c != nil {
		r.Status.LoggerCheck = &v1alpha1.LoggerCheck{
			Passed: c.Passed(), Action: Clip(c.Action, maxColumnName), Column: Clip(c.Column, maxColumnName),
			Statistic: finite(c.Statistic), PValue: finite(c.PValue), Detectable: finite(c.Detectable), Rows: int64(c.Rows),
		}
	}
	if names, messages := failures(result.Checks); len(names) > 0 {
		setCondition(&r.Status, v1alpha1.ConditionAssumptionsHold, metav1.ConditionFalse, v1alpha1.ReasonChecksFailed, messages)
	} else {
		setCondition(&r.Status, v1alpha1.ConditionAssumptionsHold, metav1.ConditionTrue, v1alpha1.ReasonChecksPassed,
			fmt.Sprintf("All %d checks passed.", len(result.Checks)))
	}
}

func (r *Report) warn(warnings ...string) {
	for _, warning := range warnings {
		r.Status.Warnings = append(r.Status.Warnings, Clip(warning, maxMessage))
	}
}

// failures returns the names of the checks that failed, and their messages as one text.
func failures(checks []evaluation.Check) (names []string, messages string) {
	var each []string
	for _, c := range checks {
		if !c.Passed {
			names, each = append(names, c.Name), append(each, c.Message)
		}
	}
	return names, strings.Join(each, " ")
}
