package certificate

import (
	"cmp"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// Advise works out what would turn a refusal into a certificate. Like the certificate, it reads no
// logged cost. The fallback is a method to suggest, which needs no further sums.
func Advise(p *model.Problem, options *Options, summary *sums.Summary, c Certificate, fallback Method) (advice evaluation.Advice) {
	reason, short := c.Refusal.Reason, RefuseShort(p, summary, options.MinEffective) != nil
	if reason == evaluation.HorizonTooLong || reason == evaluation.InfiniteVariance {
		advice.Horizon = *cmp.Or(c.CertifiedHorizon, new(0))
	}
	if short {
		return adviseShort(p, summary, c.Method, options.MinEffective)
	}
	if reason == evaluation.TooFewEffectiveSamples || reason == evaluation.HorizonTooLong {
		advice.Samples = SamplesFor(c, options.MinEffective)
	}
	other := *options
	if other.Methods = []Method{fallback}; !c.Method.Linear() && FromLogs(p, &other, summary).Certified() {
		advice.Method = fallback.Name
	}
	switch reason {
	case evaluation.NoExcitation, evaluation.InfiniteVariance, evaluation.TooFewEffectiveSamples, evaluation.HorizonTooLong, evaluation.MissingSupport:
		advice.Dither, advice.DitherCost = ditherFor(p, options, summary, c)
	}
	if reason != evaluation.NoExcitation {
		advice.Step = furthestStep(p, options, summary)
	}
	return advice
}

// SamplesFor is how many samples would certify with room to spare, or 0 if there are as many.
func SamplesFor(c Certificate, minEffective float64) int {
	if needed := samplesize.Margin * minEffective * math.Exp(c.LogSecondMoment); needed > float64(c.Samples) {
		return evaluation.SamplesFor(needed)
	}
	return 0
}

// adviseShort is the advice for a log with too few rows or episodes to fit anything to.
func adviseShort(p *model.Problem, summary *sums.Summary, method Method, minEffective float64) (advice evaluation.Advice) {
	// Nothing is known of the plan's distance yet, and most plans need a few times the minimum.
	const usualFactor = 5
	needed := max(usualFactor*minEffective, float64(model.RowsPerCoefficient*p.Size()))
	if method.Basis != TrajectoryWeights {
		needed = max(needed, samplesize.Margin*sums.FewestEpisodes*float64(p.Horizon))
	}
	if longest := summary.LongestHorizon(p.Horizon); p.Horizon > longest {
		if advice.Horizon = longest; summary.Episodic && summary.Episodes == 0 {
			return advice // No number of such episodes reaches the horizon.
		}
	}
	advice.Samples = evaluation.SamplesFor(needed)
	return advice
}

// ditherFor is the least dither with which as many samples would certify, and its cost a step. Where the
// plant is unknown it is a guess, without a cost.
func ditherFor(p *model.Problem, options *Options, summary *sums.Summary, c Certificate) (spreads []float64, cost *float64) {
	if c.Refusal.Reason == evaluation.NoExcitation && p.Plant == nil {
		return guessDither(p, summary), nil
	}
	plain := assuming(p, c.Method)
	s := assumedSystem(plain, options, fit.WholeEvidence(plain, summary))
	logger := s.Logger
	for spread := 0.02; spread < 200; spread *= 1.2 {
		s.Logger = logger.DitheredBy(p.Actions, spread)
		if s.wouldCertify(c.Method, c.Samples) {
			for action, scale := range p.ActionScaler().Scale {
				spreads = append(spreads, scale*math.Sqrt(s.Logger.Steady().Noise.At(action, action)))
			}
			return spreads, new((s.Model.Value(s.Logger, p.Cost) - s.Model.Value(logger, p.Cost)) / float64(max(1, p.Horizon)))
		}
	}
	return nil, nil
}

// wouldCertify predicts, with a margin, whether so many samples of the model's logger would certify the plan.
func (s system) wouldCertify(method Method, samples int) bool {
	// A log of a few thousand rows reaches this many standard deviations from its mean.
	const reached = 3
	p, fewer := s.Problem, int(float64(samples)/samplesize.Margin)
	logged, ok := s.Model.Pooled(s.Logger)
	if !ok || s.refuse(p.Plan) != nil {
		return false
	}
	law, scaler := model.FromGram(logged), p.ActionScaler()
	for action, at := range p.ActionsAt(0) {
		centre, reach := scaler.Centre[action]+scaler.Scale[action]*law.Mean[at], reached*scaler.Scale[action]*law.Spread(at)
		if share, _ := s.beyond(p.Plan, action, s.options.unlimited(action, [2]float64{centre - reach, centre + reach})); share > mostBeyondRange {
			return false
		}
	}
	if method.Weighted() {
		return s.weighting(method, fewer).mostEffective(p.Plan).Certified()
	}
	return s.featureCertificate(method, fewer, p.Plan, inflationOf(s.Model, p.Plan, causeMeasure(p.Layout, logged))).Certified()
}

// guessDither is half of each action's spread or, if that is more, of how far the plan would have acted
// from the logger in the logged states. The rows then tell the two apart.
func guessDither(p *model.Problem, summary *sums.Summary) (spreads []float64) {
	l := p.WithHistory(0)
	logged := model.FromGram(linalg.Block(summary.Gram(l), 0, l.Size()))
	for action, at := range l.ActionsAt(0) {
		distance := logged.Spread(at)
		if !p.Plan.Remembers {
			both := logged.Drawn(p.Plan.Steady(), []int{at, l.Size() + action})
			distance = max(distance, math.Sqrt(linalg.Quadratic(both.Moments(), []float64{1, -1})))
		}
		if !(distance > linalg.Straying) {
			return nil // Nothing says how large the action's moves are.
		}
		spreads = append(spreads, p.ActionScaler().Scale[action]*distance/2)
	}
	return spreads
}

// Stepped is the policy that lies a share of the way from the logger to the plan, with the plan's dither.
func Stepped(p *model.Problem, summary *sums.Summary, share float64) model.Policy {
	plain, logger := p.WithLags(0), p.Logger
	if logger == nil || logger.Remembers {
		logger = new(fit.Logger(plain, fit.WholeEvidence(plain, summary)))
	}
	size, plan := plain.Size(), p.Plan.Steady()
	coefficients := linalg.Plus(linalg.Scaled(1-share, logger.Steady().Over(size)), share, plan.Over(size))
	return model.Policy{Stages: []model.LinearGaussian{{Reads: linalg.Span(0, size), Coefficients: coefficients, Noise: plan.Noise}}}
}

// furthestStep is the largest share, in twentieths, at which such a policy is certified, or 0.
func furthestStep(p *model.Problem, options *Options, summary *sums.Summary) float64 {
	const steps = 20
	if p.Plan.Remembers || p.Plan.Steps > 0 {
		return 0
	}
	trial := *p
	certified, refused := 0, steps
	for refused-certified > 1 {
		middle := (certified + refused) / 2
		if trial.Plan = Stepped(p, summary, float64(middle)/steps); FromLogs(&trial, options, summary).Certified() {
			certified = middle
		} else {
			refused = middle
		}
	}
	return float64(certified) / steps
}
