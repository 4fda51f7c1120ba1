package assess

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/sources"
)

type cachingKey struct{}

// cachingOf says what a run does with the rows of Prometheus.
func cachingOf(ctx context.Context) sources.Caching {
	caching, _ := ctx.Value(cachingKey{}).(sources.Caching)
	return caching
}

// RunCached is Run, but asks a Prometheus that is followed only for what is new while the verdict holds the gate.
func (j *Job) RunCached(ctx context.Context, cache *sources.RangeCache) Report {
	if j.Interval() == 0 {
		return j.Run(ctx)
	}
	return runCached(ctx, cache, j.evaluation, j.Run, func(status v1alpha1.PlanEvaluationStatus) bool {
		return status.Verdict != "" && status.Verdict != v1alpha1.VerdictFavourable
	})
}

// RunCached is Run, but asks Prometheus only for what is new while the verification is undecided and has looks to come.
func (l *Look) RunCached(ctx context.Context, cache *sources.RangeCache) Report {
	if l.last {
		return l.Run(ctx)
	}
	return runCached(ctx, cache, l.evaluation, l.Run, func(status v1alpha1.PlanEvaluationStatus) bool {
		c := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionDelivered)
		return c != nil && (c.Reason == v1alpha1.ReasonUndecided || c.Reason == v1alpha1.ReasonAwaitingRows)
	})
}

// runCached lets a look rest on kept rows only if it both follows and gives a status that waits. The server may have
// corrected those rows, so any other status, such as a pass or a stall, comes from asking for everything.
func runCached(ctx context.Context, cache *sources.RangeCache, e *v1alpha1.PlanEvaluation,
	run func(context.Context) Report, waits func(v1alpha1.PlanEvaluationStatus) bool,
) Report {
	if e.Spec.Logs == nil || e.Spec.Logs.Prometheus == nil {
		return run(ctx)
	}
	look := func(resume bool) Report {
		return run(context.WithValue(ctx, cachingKey{}, sources.Caching{Cache: cache, Namespace: e.Namespace, Name: e.Name, Resume: resume}))
	}
	if waits(e.Status) {
		if r := look(true); waits(r.Status) || r.Retry() {
			return r
		}
	}
	return look(false)
}
