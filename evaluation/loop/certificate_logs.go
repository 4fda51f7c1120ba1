package loop

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// fewestEpisodes is the fewest episodes or windows that give a horizon its starts and
// its baseline.
const fewestEpisodes = 20

// certify judges the plan and the baseline under the task's method, or under those that
// Auto tries, by the model and by the logs themselves.
func (s *study) certify() Certificate {
	methods := s.candidates()
	if last, short := methods[len(methods)-1], s.refuseShort(); short != nil {
		return unreached(last, s.samples(last), short)
	}
	plain := s.assuming(methods[0])
	whole, plainWhole, unexcited := s.whole(), plain.whole(), s.refuseUnexcited(methods[0])
	fitted, assumed := s.fittedModel(whole), plain.assumedModel(plainWhole)
	if !methods[0].weighted() && !assumed.logger.dithers(s.actions) {
		// A regression needs variety in the logs, wherever it came from.
		assumed.logger = plain.fittedLogger(plainWhole)
	}
	s.settles, s.smoothings = s.mustSettle(s.plan, fitted), nil
	return s.firstCertified(func(method Method, plan actor) (c Certificate) {
		switch refusal := s.refuseLoops(plan, assumed, fitted, unexcited); {
		case refusal != nil:
			return assumed.refused(method, s.samples(method), plan, refusal)
		case method.weighted():
			w := assumed.weighing(method, plain.samples(method))
			tau := w.leastError(plan)
			c, s.smoothings = w.certificate(plan, tau), append(s.smoothings, tau)
		default:
			c = assumed.featureCertificate(method, s.samples(method), plan, reachOf(fitted.world, plan, s.ownMeasure(method, whole)))
		}
		// More rows would not cure these two, so they come before a lack of rows.
		if c.Certified() || c.Refusal.Reason != evaluation.InfiniteVariance && float64(c.Samples) >= s.minEffective {
			c.Refusal = cmp.Or(s.refuseBeyondRange(fitted, plan), c.Refusal)
		}
		c.Refusal = cmp.Or(fitted.refuseBeyondLimits(plan), c.Refusal)
		return c
	})
}

// assuming is the study that a method's model is built in. A stated plant has no memory, and
// neither have weights.
func (s *study) assuming(method Method) *study {
	if s.plant != nil || method.weighted() {
		return s.at(0)
	}
	return s
}

// refuseShort refuses a log too short to fit anything to.
func (s *study) refuseShort() *evaluation.Refusal {
	rows, needed := s.samples(Model), 2*(s.size()+s.observed())
	switch episodes := s.summary.episodes; {
	case rows < needed:
		return &evaluation.Refusal{
			Reason:  evaluation.TooFewEffectiveSamples,
			Finding: fmt.Sprintf("The logs hold %d usable transitions, too few to fit the plant.", rows),
			Remedy:  fmt.Sprintf("Log at least %s, and several times that for a plan far from the logger.", evaluation.Roughly(max(s.minEffective, float64(needed)))),
		}
	case s.horizon > 0 && episodes < fewestEpisodes:
		reason := evaluation.HorizonTooLong
		if s.summary.episodic && s.summary.shortEpisodes == 0 {
			reason = evaluation.TooFewEffectiveSamples
		}
		return &evaluation.Refusal{
			Reason: reason,
			Finding: fmt.Sprintf("The logs hold %d episodes or windows of %d steps (%d more end sooner), and at least %d are needed.",
				episodes, s.horizon, s.summary.shortEpisodes, fewestEpisodes),
			Remedy: "Log more of them, or shorten the horizon.",
		}
	}
	return nil
}

// refuseLoops holds the conditions that every method shares, on the stated model and on
// the logs themselves: a stated model may like a plan that diverges on the real plant.
func (s *study) refuseLoops(plan actor, assumed, fitted model, unexcited *evaluation.Refusal) *evaluation.Refusal {
	if radius, unstable := assumed.instability(plan); unstable && s.horizon == 0 && s.plant != nil {
		return planUnstable(onStatedPlant, radius)
	}
	if unexcited != nil {
		return unexcited
	}
	if radius, unstable := fitted.instability(plan); unstable && s.mustSettle(plan, fitted) {
		return planUnstable(onFittedPlant, radius)
	}
	if !s.problem.method().weighted() && s.inputs > 0 {
		// The logs have shown their variety, and a logger fitted to a few lags says little of a
		// loop that slow inputs drive.
		return nil
	}
	return assumed.refuse(plan)
}

// mustSettle reports whether an unstable loop disqualifies the plan. A policy runs on
// after any horizon, so it does, unless the episodes are a task that the logger itself
// does not settle on.
func (s *study) mustSettle(plan actor, fitted model) bool {
	if s.horizon == 0 {
		return true
	}
	_, loggerUnstable := fitted.instability(fitted.logger)
	return plan.steps == 0 && (!s.summary.episodic || !loggerUnstable)
}

// ownMeasure is the method's factor against the logs' own moments. A test signal of few
// levels, for one, leaves FQE's features dependent where a Gaussian's would not be.
func (s *study) ownMeasure(method Method, whole evaluation.Sums) func(matrix) float64 {
	gram := square(whole[pooledGram])
	if method == Model {
		return s.causeMeasure(gram)
	}
	table := s.summary.total[featureGram]
	f := featureFactor(s.layout, floats.ScaleTo(make([]float64, len(table)), 1/gram.At(0, 0), table))
	return func(moments matrix) float64 { return f.leverage(pack(moments)) }
}

// causeMeasure is Model's factor against sums of y, over the entries that its regression reads.
func (t *task) causeMeasure(gram matrix) func(matrix) float64 {
	causes := t.withoutTargets(span(0, t.size()))
	measure := momentMeasure(Model, lawOf(pick(gram, causes, causes)).moments())
	return func(moments matrix) float64 { return measure(pick(moments, causes, causes)) }
}
