package loop

import (
	"cmp"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// advise works out what would turn a refusal into a certificate. Like the certificate, it reads no
// logged cost.
func (s *study) advise(c Certificate) (advice evaluation.Advice) {
	reason, short := c.Refusal.Reason, s.refuseShort() != nil
	if reason == evaluation.HorizonTooLong || reason == evaluation.InfiniteVariance {
		advice.Horizon = *cmp.Or(c.CertifiedHorizon, new(0))
	}
	if short {
		return s.adviseShort(c)
	}
	if reason == evaluation.TooFewEffectiveSamples || reason == evaluation.HorizonTooLong {
		if needed := evaluation.CertifyingMargin * s.minEffective * math.Exp(c.LogSecondMoment); needed > float64(c.Samples) {
			advice.Samples = evaluation.SamplesFor(needed)
		}
	}
	if c.Method != Model && s.by(Model).certify().Certified() {
		advice.Method = string(Model)
	}
	switch reason {
	case evaluation.NoExcitation, evaluation.InfiniteVariance, evaluation.TooFewEffectiveSamples, evaluation.HorizonTooLong, evaluation.MissingSupport:
		advice.Dither, advice.DitherCost = s.ditherFor(c)
	}
	if reason != evaluation.NoExcitation {
		advice.Step = s.furthestStep()
	}
	return advice
}

// adviseShort is the advice for a log with too few rows or episodes to fit anything to.
func (s *study) adviseShort(c Certificate) (advice evaluation.Advice) {
	// Nothing is known of the plan's distance yet, and most plans need a few times the minimum.
	const usualFactor = 5
	needed := max(usualFactor*s.minEffective, float64(rowsPerCoefficient*s.size()))
	if c.Method != PDIS {
		needed = max(needed, evaluation.CertifyingMargin*fewestEpisodes*float64(s.horizon))
	}
	if longest := s.summary.longestHorizon(); s.horizon > longest {
		if advice.Horizon = longest; s.summary.episodic && s.summary.episodes == 0 {
			return advice // No number of such episodes reaches the horizon.
		}
	}
	advice.Samples = evaluation.SamplesFor(needed)
	return advice
}

// longestHorizon is the longest that enough episodes or windows reach.
func (z *summary) longestHorizon() int {
	for horizon := min(MaxHorizon, slices.Max(z.longestRuns)); horizon > 0; horizon-- {
		stretches := 0
		for _, run := range z.longestRuns {
			if z.episodic {
				run = min(run, horizon)
			}
			stretches += run / horizon
		}
		if stretches >= fewestEpisodes {
			return horizon
		}
	}
	return 0
}

// by is the study under another method that needs no further sums.
func (s *study) by(method Method) *study {
	other := s.at(s.history)
	other.problem.Method = method
	return other
}

// ditherFor is the least dither with which as many samples would certify, and its cost a step. Where the
// plant is unknown it is a guess, without a cost.
func (s *study) ditherFor(c Certificate) (spreads []float64, cost *float64) {
	if c.Refusal.Reason == evaluation.NoExcitation && s.plant == nil {
		return s.guessDither(), nil
	}
	plain := s.assuming(c.Method)
	m := plain.assumedModel(plain.whole())
	logger := m.logger
	for spread := 0.02; spread < 200; spread *= 1.2 {
		m.logger = logger.ditheredBy(s.actions, spread)
		if m.wouldCertify(c.Method, c.Samples) {
			for action, scale := range s.actionFrame().scale {
				spreads = append(spreads, scale*math.Sqrt(m.logger.lasting().noise.At(action, action)))
			}
			return spreads, new((m.world.value(m.logger, s.cost) - m.world.value(logger, s.cost)) / float64(max(1, s.horizon)))
		}
	}
	return nil, nil
}

// ditheredBy adds a dither of the given spread, in the frame, to each of so many actions.
func (a actor) ditheredBy(actions int, spread float64) actor {
	noise := scaled(1, a.lasting().noise)
	for action := range actions {
		noise.Set(action, action, noise.At(action, action)+spread*spread)
	}
	return a.withNoise(noise)
}

// wouldCertify predicts, with a margin, whether so many samples of the model's logger would certify the plan.
func (m model) wouldCertify(method Method, samples int) bool {
	// A log of a few thousand rows reaches this many standard deviations from its mean.
	const reached = 3
	t, fewer := m.task, int(float64(samples)/evaluation.CertifyingMargin)
	logged, ok := m.world.pooled(m.logger)
	if !ok || m.refuse(t.plan) != nil {
		return false
	}
	law, f := lawOf(logged), t.actionFrame()
	for action, at := range t.actionsAt(0) {
		centre, reach := f.centre[action]+f.scale[action]*law.mean[at], reached*f.scale[action]*law.spread(at)
		if share, _ := m.beyond(t.plan, action, t.problem.unlimited(action, [2]float64{centre - reach, centre + reach})); share > mostBeyondRange {
			return false
		}
	}
	if method.weighted() {
		return m.weighing(method, fewer).mostEffective(t.plan).Certified()
	}
	return m.featureCertificate(method, fewer, t.plan, reachOf(m.world, t.plan, t.causeMeasure(logged))).Certified()
}

// guessDither is half of each action's spread or, if that is more, of how far the plan would have acted
// from the logger in the logged states. The rows then tell the two apart.
func (s *study) guessDither() (spreads []float64) {
	l := s.withHistory(0)
	logged := lawOf(block(s.view().withHistory(0).gram(s.summary.total, allRows, maxLags), 0, l.size()))
	for action, at := range l.actionsAt(0) {
		distance := logged.spread(at)
		if !s.plan.remembers {
			both := logged.and(s.plan.lasting()).pick([]int{at, l.size() + action})
			distance = max(distance, math.Sqrt(quadratic(both.moments(), []float64{1, -1})))
		}
		spreads = append(spreads, s.actionFrame().scale[action]*distance/2)
	}
	return spreads
}

// stepped is the policy that lies a share of the way from the logger's rule to the plan's, with the plan's dither.
func (s *study) stepped(share float64) actor {
	plain := s.at(0)
	size, logger, plan := plain.size(), plain.assumedModel(plain.whole()).logger, s.plan.lasting()
	if logger.remembers {
		logger = plain.fittedLogger(plain.whole())
	}
	coefficients := plus(scaled(1-share, logger.lasting().over(size)), share, plan.over(size))
	return actor{rules: []rule{{reads: span(0, size), coefficients: coefficients, noise: plan.noise}}}
}

// furthestStep is the largest share, in twentieths, at which such a policy is certified, or 0.
func (s *study) furthestStep() float64 {
	const steps = 20
	if s.plan.remembers || s.plan.steps > 0 {
		return 0
	}
	trial := s.at(s.history)
	certified, refused := 0, steps
	for refused-certified > 1 {
		middle := (certified + refused) / 2
		if trial.plan = s.stepped(float64(middle) / steps); trial.certify().Certified() {
			certified = middle
		} else {
			refused = middle
		}
	}
	return float64(certified) / steps
}
