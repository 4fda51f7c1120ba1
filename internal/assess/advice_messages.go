package assess

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
)

// superseded lists the refusals whose remedies say, without figures, what advice says with them.
var superseded = []evaluation.Reason{
	evaluation.TooFewEffectiveSamples, evaluation.HorizonTooLong, evaluation.InfiniteVariance,
}

// adviseRefused adds the ways to a certificate to the report of a refusal.
func (r *Report) adviseRefused(advice *v1alpha1.Advice, refusal *evaluation.Refusal) {
	r.Status.Advice = advice
	ways := waysOut(advice)
	if len(ways) > 0 && slices.Contains(superseded, refusal.Reason) {
		r.Remedy = ""
		if preface := (evaluation.Refusal{}).OfBaseline().Remedy; strings.HasPrefix(refusal.Remedy, preface) {
			r.Remedy = preface
		}
		if r.Status.Goal != "" {
			ways = append(ways, explorationWay(r.Status.Certificate))
		}
	}
	for i, way := range ways {
		if i > 0 {
			way = "Or " + strings.ToLower(way[:1]) + way[1:]
		}
		r.Remedy = strings.TrimSpace(strings.TrimSpace(r.Remedy) + " " + way)
	}
	r.setCertified(false, string(refusal.Reason))
	r.conclude(metav1.ConditionTrue, string(refusal.Reason))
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

func explorationWay(c *v1alpha1.Certificate) string {
	way := "Raise the logger's smallest probabilities."
	if len(c.EffectiveByStep) > 0 {
		way += " Weights multiply along an episode, so shorter episodes or a lower discount help too."
	}
	return way
}

func samplesText(s *v1alpha1.SamplesAdvice) string {
	return fmt.Sprintf("%d %s in all, %d more than now", s.Total, strings.ToLower(s.Unit), s.More)
}

// adviseEstimated adds figures to the remedy of a verdict that has an estimate.
func (r *Report) adviseEstimated(advice *v1alpha1.Advice) {
	r.Status.Advice = advice
	if advice.Samples != nil {
		r.Remedy += fmt.Sprintf(" About %s, should give a verdict.", samplesText(advice.Samples))
	}
	if r.Status.Verdict != v1alpha1.VerdictUnfavourable {
		return
	}
	if advice.Shortfall = shortfall(&r.Status); advice.Shortfall != nil {
		r.Remedy += fmt.Sprintf(" To pass on these logs, the difference must improve by about %s.", Figure(*advice.Shortfall))
	}
	r.Remedy += " More logs will not help."
}
