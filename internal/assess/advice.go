package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
)

// The units of advised samples.
const (
	unitRows     = "Rows"
	unitEpisodes = "Episodes"
)

// superseded lists the refusals whose remedies say, without figures, what advice says with them.
var superseded = []evaluation.Reason{
	evaluation.TooFewEffectiveSamples, evaluation.HorizonTooLong, evaluation.InfiniteVariance,
}

// adviseRefused adds the ways to a certificate to the report of a refusal. The general ways are
// those of a superseded remedy that the advice has no figures for.
func (r *Report) adviseRefused(refusal *evaluation.Refusal, advice *v1alpha1.Advice, general []string) {
	r.Status.Advice = advice
	lead, ways := refusal.Remedy, waysOut(advice)
	if len(ways) == 0 {
		r.refuse(refusal.Reason, Remedy{lead})
		return
	}
	if slices.Contains(superseded, refusal.Reason) {
		if lead, ways = "", append(ways, general...); refusal.Baseline {
			lead = evaluation.BaselineRemedy
		}
	}
	ways[0] = strings.TrimSpace(strings.TrimSpace(lead) + " " + ways[0])
	r.refuse(refusal.Reason, ways)
}

// waysOut has a sentence for each piece of advice, those that need no new logs first.
func waysOut(a *v1alpha1.Advice) (ways []string) {
	if a.Method != "" {
		ways = append(ways, fmt.Sprintf("Set spec.method to %s, which is certified on these logs.", a.Method))
	}
	if a.Horizon > 0 {
		ways = append(ways, fmt.Sprintf("Shorten the horizon to %d, the longest that these logs support.", a.Horizon))
	}
	if s := a.Step; s != nil && s.Policy != nil {
		ways = append(ways, fmt.Sprintf("Take a smaller step: these logs can evaluate the policy %.0f%% of the way from the logger to the plan, which is in status.advice.step.policy.", 100*s.Share))
	} else if s != nil {
		ways = append(ways, fmt.Sprintf("Evaluate a mix that gives %.0f%% of the decisions to the plan and the rest to the logger.", 100*s.Share))
	}
	if a.Samples != nil {
		ways = append(ways, fmt.Sprintf("Log about %s.", samplesText(a.Samples)))
	}
	if len(a.Dither) > 0 {
		ways = append(ways, ditherWay(a))
	}
	return ways
}

func ditherWay(a *v1alpha1.Advice) string {
	var each []string
	for _, d := range a.Dither {
		each = append(each, fmt.Sprintf("%s on %s", Figure(d.StandardDeviation), d.Action))
	}
	dither := "a dither of standard deviation " + strings.Join(each, ", ")
	if a.DitherCost == nil {
		return fmt.Sprintf("Start with %s; these logs cannot tell what it will cost.", dither)
	}
	return fmt.Sprintf("Make a new log, as long as this one, with %s, which adds about %s to the cost a step.", dither, Figure(*a.DitherCost))
}

func samplesText(s *v1alpha1.SamplesAdvice) string {
	return fmt.Sprintf("%d %s in all, %d more than now", s.Total, strings.ToLower(s.Unit), s.More)
}

// adviseEstimated sets the remedy of a verdict that has an estimate, with the advice's figures.
func (r *Report) adviseEstimated(remedy string, advice *v1alpha1.Advice) {
	if advice.Samples != nil {
		remedy += fmt.Sprintf(" About %s, should give a verdict.", samplesText(advice.Samples))
	}
	if r.Status.Verdict == v1alpha1.VerdictUnfavourable {
		if advice.Shortfall = shortfall(&r.Status); advice.Shortfall != nil {
			remedy += fmt.Sprintf(" To pass on these logs, the difference must improve by about %s.", Figure(*advice.Shortfall))
		}
		remedy += " More logs will not help."
	}
	r.Status.Advice, r.Remedy = advice, Remedy{remedy}
}

func samplesAdvice(unit string, wanted int, logged int64) *v1alpha1.SamplesAdvice {
	if int64(wanted) <= logged {
		return nil
	}
	return &v1alpha1.SamplesAdvice{Unit: unit, Total: int64(wanted), More: int64(wanted) - logged}
}

// shortfall is how far the interval's worse end lies beyond the tolerance, or nil if it has none.
func shortfall(status *v1alpha1.PlanEvaluationStatus) *float64 {
	worst := lossOf(status).Upper
	if worst == nil || status.Tolerance == nil {
		return nil
	}
	return finite(*worst - *status.Tolerance)
}

// settleAdvice gives every verdict but a pass the remedy as its advice, and anything else none.
func (r *Report) settleAdvice() {
	if verdict := r.Status.Verdict; verdict == "" || verdict == v1alpha1.VerdictFavourable {
		r.Status.Advice = nil
		return
	}
	if r.Status.Advice == nil {
		r.Status.Advice = &v1alpha1.Advice{}
	}
	r.Status.Advice.Message = Clip(r.Remedy.String(), maxMessage)
}
