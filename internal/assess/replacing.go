package assess

import (
	"errors"
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
)

// replacing makes the job a comparison with the revision that its pass would replace, by
// filling in the baseline or the first time of its own copy of the spec.
func (j *Job) replacing() error {
	spec, baseline, replaced := &j.evaluation.Spec, j.referents.Baseline, j.referents.Replaced
	switch {
	case baseline == nil:
	case spec.BaselineRef == nil:
		spec.BaselineRef = &v1alpha1.Reference{Name: spec.From()}
	case replaced != nil && baseline.Digest() != replaced.Digest() && spec.Revision() == spec.PlanRef.Name:
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec.baselineRef", fmt.Sprintf(
			"is %s, but a pass must compare the plan with the one that it replaces, Plan %s: remove it", baseline.Name, spec.From())}
	}
	if cut := j.referents.LiveSince; cut != nil && spec.Logs != nil && (spec.Logs.Since == nil || spec.Logs.Since.Before(cut)) {
		spec.Logs.Since = cut
	}
	return nil
}

// explainCut restates a complaint about logs.since, if that is not what the user wrote.
func (j *Job) explainCut(err error) error {
	input, ok := errors.AsType[*logs.InputError](err)
	if !ok || !input.Window || j.referents.LiveSince == nil || !j.referents.LiveSince.Equal(j.evaluation.Spec.Logs.Since) {
		return err
	}
	return &logs.InputError{Source: input.Source, Empty: input.Empty, Problem: fmt.Sprintf(
		"has no rows that are dated %s or later. Revision %q went live then, and earlier rows are not its log: "+
			"use rows that it wrote, with a time column of dates, or name the Plan that it runs in spec.baselineRef", j.Digests.LiveSince, j.evaluation.Spec.From())}
}
