package assess

import (
	"context"
	"errors"
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
)

// replacing makes the job a comparison with the revision that its pass would replace, by
// filling in the baseline or the first time of its own copy of the spec.
func (j *Job) replacing(ctx context.Context, store Store, lookup *lookups) error {
	e := j.evaluation
	spec, from := &e.Spec, e.Spec.From()
	if spec.RolloutRef == nil {
		return nil
	}
	live, err := store.Plan(ctx, from)
	if err != nil {
		if live = nil; !errors.Is(err, ErrNotFound) {
			lookup.note(err, "Plan", from, "spec.rolloutRef.from")
		}
	}
	since, err := store.LiveSince(ctx, e)
	lookup.note(err, "the RolloutGate of", spec.RolloutRef.Name, "spec.rolloutRef")

	stated := j.referents.Baseline
	if live != nil && stated != nil && stated.Digest() != live.Digest() && !live.Scored() && spec.Revision() == spec.PlanRef.Name {
		return &specError{"PlanEvaluation", e.Name, "spec.baselineRef", fmt.Sprintf(
			"is %s, but a pass must compare the plan with the one that it replaces, Plan %s: remove it", stated.Name, from)}
	}
	if j.referents = j.referents.Replacing(spec, live, since); j.referents.Baseline != stated {
		spec.BaselineRef = &v1alpha1.Reference{Name: from}
	}
	if cut := j.referents.LiveSince; cut != nil && spec.Logs != nil && (spec.Logs.Since == nil || spec.Logs.Since.Before(cut)) {
		spec.Logs.Since = cut
	}
	return nil
}

// explainCut adds to a complaint about the logs why logs.since is not what the user wrote.
func (j *Job) explainCut(err error) error {
	if j.Digests.LiveSince == "" || !is[*logs.InputError](err) && !errors.Is(err, evaluation.ErrNoRows) {
		return err
	}
	return fmt.Errorf("%w. Revision %q went live at %s, and earlier rows are not its log, so logs.since is at least that: "+
		"use dated rows from then on, or name the Plan that the revision runs in spec.baselineRef", err, j.evaluation.Spec.From(), j.Digests.LiveSince)
}
