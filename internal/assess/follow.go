package assess

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/objects"
)

// errRewritten repeats what an earlier look found.
var errRewritten = errors.New("the log was rotated, truncated, rewritten or cut by retention after it was first evaluated")

// undecided lists the reasons of an answer that more rows may change. Every other
// answer is a pass, or speaks against the plan.
var undecided = []string{
	string(evaluation.Inconclusive), string(evaluation.TooFewEffectiveSamples),
	string(evaluation.HorizonTooLong), string(evaluation.NoExcitation),
}

// Interval is the pause between looks at the logs, or 0 if they are read once.
func (j *Job) Interval() time.Duration {
	if interval := j.evaluation.Spec.Interval; interval != nil {
		return interval.Duration
	}
	return 0
}

// After returns the job that follows on from a status later than the evaluation's own.
func (j *Job) After(status v1alpha1.PlanEvaluationStatus) *Job {
	next, e := *j, *j.evaluation
	e.Status, next.evaluation = status, &e
	return &next
}

// followingOf returns a copy of what earlier looks handed on to e's present spec, or
// nil without an interval.
func followingOf(e *v1alpha1.PlanEvaluation) *v1alpha1.Following {
	switch {
	case e.Spec.Interval == nil:
		return nil
	case e.Status.Following == nil || e.Status.ObservedGeneration != e.Generation:
		return &v1alpha1.Following{}
	default:
		return e.Status.Following.DeepCopy()
	}
}

// following is followingOf, unless the earlier looks were at other rows.
func (j *Job) following() *v1alpha1.Following {
	following := followingOf(j.evaluation)
	if following != nil && following.LiveSince != j.Digests.LiveSince {
		return &v1alpha1.Following{LiveSince: j.Digests.LiveSince}
	}
	return following
}

// extentOf is how much of the log the earlier looks have seen.
func extentOf(f *v1alpha1.Following) objects.Extent {
	return objects.Extent{Bytes: f.Bytes, Digest: string(f.Digest), Objects: f.Objects}
}

// recordLook hands on to the next look what this one has seen, and whether a pass stands.
func (r *Report) recordLook(seen objects.Extent) {
	f := r.Status.Following
	f.Bytes, f.Digest, f.Objects = seen.Bytes, v1alpha1.Digest(seen.Digest), seen.Objects
	r.weighPass()
}

// repeats reports whether a look has nothing to add to the last.
func (j *Job) repeats(earlier, now objects.Extent) bool {
	last := j.evaluation.Status
	return now == earlier && last.Verdict != "" && j.evaluation.IsFor(j.Digests) && !awaitsRewards(last)
}

// awaitsRewards reports whether time alone may add rows to what a status is for.
func awaitsRewards(status v1alpha1.PlanEvaluationStatus) bool {
	return status.Inputs.Logs != nil && status.Inputs.Logs.RowsPending > 0
}

// weighPass records this look's pass, or withdraws an earlier one, or lets that stand.
// The intervals hold at every look at once, so a look that cannot tell takes nothing
// from one that could. A check that holds the plan asks for something that the pass did not show.
func (r *Report) weighPass() {
	status := &r.Status
	inputs, pass := status.Inputs.WithoutLogs(), status.Following.Pass
	// A check that finds the plan unstable leaves the difference without a bound.
	unbounded := status.Difference != nil && lossOf(status).Upper == nil
	switch {
	case status.Verdict == v1alpha1.VerdictFavourable:
		status.Following.Pass = &v1alpha1.Pass{Digests: inputs, Rows: status.Inputs.Logs.RowsRead, Tolerance: *status.Tolerance}
	case pass != nil && pass.Digests == inputs && status.HeldBy() != nil:
		r.withdrawPass("")
	case pass == nil || pass.Digests != inputs || unbounded || !moreRowsMayDecide(status):
		status.Following.Pass = nil
	case breaches(status):
		r.withdrawPass(": the SLO is no longer surely kept")
	case undermines(status, pass):
		r.withdrawPass(": a failed check puts it in doubt")
	default:
		status.Verdict, status.Tolerance = v1alpha1.VerdictFavourable, new(pass.Tolerance)
		r.Finding = fmt.Sprintf("The plan passed on the first %d rows, and that stands: all %d do not speak against it, though they would not pass it. %s",
			pass.Rows, status.Inputs.Logs.RowsRead, r.Finding)
		r.Remedy = Remedy{"Roll it out or, to judge it afresh, change the spec."}
		r.conclude(metav1.ConditionTrue, string(v1alpha1.VerdictFavourable))
	}
}

// withdrawPass drops the earlier pass, and says so before this look's finding.
func (r *Report) withdrawPass(cause string) {
	following := r.Status.Following
	r.Finding = fmt.Sprintf("The pass on the first %d rows is withdrawn%s. %s", following.Pass.Rows, cause, r.Finding)
	following.Pass = nil
	r.conclude(metav1.ConditionTrue, string(r.Status.Verdict))
}

// undermines reports whether a check takes the ground from a pass. A pass from before a drift was about another
// system, whatever the estimate is now. Any other failed check must show its own estimate to be within the tolerance.
func undermines(status *v1alpha1.PlanEvaluationStatus, pass *v1alpha1.Pass) bool {
	return slices.ContainsFunc(status.Checks, func(c v1alpha1.Check) bool {
		if c.Passed {
			return false
		}
		if c.Name == loop.DriftCheck || c.Shift == nil || status.Difference == nil || status.Difference.Value == nil {
			return true
		}
		loss := *status.Difference.Value + *c.Shift
		if status.Goal == v1alpha1.GoalMaximize {
			loss = -loss
		}
		return loss > pass.Tolerance
	})
}

func moreRowsMayDecide(status *v1alpha1.PlanEvaluationStatus) bool {
	if c := status.HeldBy(); c != nil && c.Upper == nil {
		return false // It has no interval for more rows to narrow.
	}
	evaluated := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionEvaluated)
	return status.Following != nil && evaluated != nil && slices.Contains(undecided, evaluated.Reason)
}

// lacksRows reports whether an error says no more than that the log shows no step yet.
func lacksRows(err error) bool {
	if input, ok := errors.AsType[*objects.InputError](err); ok {
		return input.Empty
	}
	return errors.Is(err, evaluation.ErrNoRows)
}

// Rewritten reports whether the log has lost its start, which ends the looks at it.
func (r *Report) Rewritten() bool { return r.Status.Following != nil && r.Status.Following.Rewritten }

// Doubtful reports whether a look that failed may only have caught the log's writer at
// work, and so should be repeated before it withdraws a verdict or ends the looks.
func (j *Job) Doubtful(r Report) bool {
	if j.Interval() == 0 || j.referents.ConfigMap != nil {
		return false // A ConfigMap is written all at once.
	}
	return is[*objects.RewrittenError](r.Err) || j.evaluation.Status.Verdict != "" && (r.Retry() || is[*objects.InputError](r.Err))
}
