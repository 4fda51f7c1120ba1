package assess

import (
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// evaluated translates the library's answer into a report.
func (j *Job) evaluated(result loop.Result, read logs.Summary) Report {
	r := j.certified(result.Certificate)
	counts := logsReadOf(read)
	counts.Transitions, counts.Episodes, counts.ShortEpisodes = int64(result.Transitions), int64(result.Episodes), int64(result.ShortEpisodes)
	r.Status.Inputs.Logs, r.Figures.Picture = counts, result.Picture
	r.Figures.States, r.Figures.Actions = len(j.referents.Plant.Spec.States), len(j.referents.Plant.Spec.Actions)
	if radius := result.SpectralRadius; radius != nil {
		r.Status.SpectralRadius = new(intervalOf(*radius))
	}
	if refusal := result.Certificate.Refusal; refusal != nil {
		r.adviseRefused(j.loopAdvice(result, 0, read.Kept), refusal)
	}
	if !result.Certificate.Certified() || result.Estimate == nil {
		return r
	}
	estimate := *result.Estimate
	tolerance := j.tolerance(estimate.Baseline)
	verdict := result.Verdict(tolerance)
	r.setVerdict(verdict, tolerance, estimate.Baseline, estimate.Difference)
	r.Status.Estimate = estimateOf(estimate, result.Horizon)
	r.setChecks(result)
	r.Finding, r.Remedy = j.verdictMessage(verdict, result, tolerance)
	r.adviseEstimated(j.loopAdvice(result, tolerance, read.Kept))
	r.conclude(metav1.ConditionTrue, string(verdict))
	return r
}

func (r *Report) setVerdict(verdict evaluation.Verdict, tolerance, baseline float64, difference evaluation.Interval) {
	r.Status.Verdict, r.Status.Tolerance = v1alpha1.Verdict(verdict), finite(tolerance)
	r.Status.Baseline, r.Status.Difference = &v1alpha1.Baseline{Value: finite(baseline)}, new(intervalOf(difference))
}

// tolerance is the one in force against a baseline of this cost or reward, in its units.
func (j *Job) tolerance(baseline float64) float64 {
	percent := j.evaluation.Spec.TolerancePercent
	if percent == nil {
		return j.evaluation.Spec.Tolerance
	}
	if tolerance := *percent / 100 * math.Abs(baseline); finite(tolerance) != nil {
		return tolerance
	}
	return math.NaN() // Any plan would pass an infinite one, and none passes this.
}

func (j *Job) certified(c loop.Certificate) Report {
	r := j.certification(certificateOf(c), c.EffectiveSamples, c.Refusal)
	r.Figures.EffectiveByHorizon = c.EffectiveByHorizon
	return r
}

// certification is the report of a certificate, whose verdict is Infeasible
// for a refusal and otherwise left to an estimate.
func (j *Job) certification(c *v1alpha1.Certificate, effective float64, refusal *evaluation.Refusal) Report {
	r := j.newReport()
	r.Status.Certificate = c
	if refusal != nil {
		r.Status.Verdict, r.Finding, r.Remedy = v1alpha1.VerdictInfeasible, refusal.Finding, refusal.Remedy
		r.setCertified(false, string(refusal.Reason))
		r.conclude(metav1.ConditionTrue, string(refusal.Reason))
		return r
	}
	r.Finding, r.Remedy = j.certificateMessage(c, effective)
	r.setCertified(true, v1alpha1.ReasonCertified)
	r.conclude(metav1.ConditionFalse, v1alpha1.ReasonCertified)
	return r
}

func (j *Job) newReport() Report {
	return Report{Status: v1alpha1.PlanEvaluationStatus{
		ObservedGeneration: j.evaluation.Generation,
		Inputs:             &v1alpha1.Inputs{Digests: j.Digests},
		Following:          j.following(),
	}}
}

func certificateOf(c loop.Certificate) *v1alpha1.Certificate {
	return &v1alpha1.Certificate{
		Method:           string(c.Method),
		Certified:        c.Certified(),
		Samples:          int64(c.Samples),
		LogSecondMoment:  finite(c.LogSecondMoment),
		EffectiveSamples: finite(c.EffectiveSamples),
		CIReliable:       c.CIReliable,
		Smoothing:        finiteIfSet(c.Smoothing),
		SmoothingLimit:   finiteIfSet(c.SmoothingLimit),
		OneStepMargin:    finiteIfSet(c.OneStepMargin),
		StateMargin:      finiteIfSet(c.StateMargin),
		ActionMargin:     finiteIfSet(c.ActionMargin),
		CertifiedHorizon: stepsIfSet(c.CertifiedHorizon),
		EscapeHorizon:    stepsIfSet(c.EscapeHorizon),
	}
}

func estimateOf(e loop.Estimate, horizon int) *v1alpha1.Estimate {
	estimate := &v1alpha1.Estimate{
		Interval:          intervalOf(e.Cost),
		Horizon:           int32(horizon),
		ModelCorrection:   finite(e.ModelCorrection),
		ModelShare:        finite(e.ModelShare),
		EffectiveSamples:  finiteIfSet(e.EffectiveSamples),
		DegreesOfFreedom:  finiteIfSet(e.DegreesOfFreedom),
		History:           int32(e.History),
		NormalisationBias: finiteIfSet(e.NormalisationBias),
		DitherShare:       finiteIfSet(e.DitherShare),
	}
	if b := e.Bootstrap; b != nil {
		estimate.Bootstrap = &v1alpha1.Bootstrap{Resamples: int32(b.Resamples), Refused: int32(b.Refused), Reading: string(b.Reading)}
	}
	return estimate
}

func logsReadOf(read logs.Summary) *v1alpha1.LogsRead {
	counts := &v1alpha1.LogsRead{
		Digest:         v1alpha1.Digest(read.Digest),
		RowsRead:       read.Read,
		RowsKept:       read.Kept,
		RowsSkipped:    read.Skipped.Total(),
		RowsFiltered:   read.Skipped.Filtered,
		RowsOutOfRange: read.Skipped.OutOfRange,
		RowsDuplicate:  read.Skipped.Duplicate,
		Objects:        int64(read.Objects),
		RowsIncomplete: read.Skipped.EmptyCell,
		RowsUnfinished: read.Skipped.Unfinished,
		Units:          int64(read.Units),
		Sorted:         read.Sorted,
		Gaps:           read.Gaps,
	}
	if read.Step > 0 {
		counts.Step = finite(read.Step)
	}
	return counts
}

func intervalOf(i evaluation.Interval) v1alpha1.Interval {
	return v1alpha1.Interval{Value: finite(i.Value), Lower: finite(i.Lower), Upper: finite(i.Upper)}
}

// finite leaves out a number that JSON cannot carry: one NaN would fail the whole
// write, and leave the old verdict standing.
func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func finiteIfSet(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return finite(*x)
}

func stepsIfSet(steps *int) *int64 {
	if steps == nil {
		return nil
	}
	return new(int64(*steps))
}
