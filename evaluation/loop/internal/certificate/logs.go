package certificate

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// FromLogs judges the plan and the baseline under each method in turn, by the model and by the logs themselves.
func FromLogs(p *model.Problem, options *Options, summary *sums.Summary) Certificate {
	first, last := options.Methods[0], options.Methods[len(options.Methods)-1]
	if short := RefuseShort(p, summary, options.MinEffective); short != nil {
		return unreached(last, last.Samples(summary, p.History), short)
	}
	plain := assuming(p, first)
	whole, plainWhole, unexcited := fit.WholeEvidence(p, summary), fit.WholeEvidence(plain, summary), RefuseUnexcited(p, summary, first.Basis)
	fitted, assumed := fittedSystem(p, options, whole), assumedSystem(plain, options, plainWhole)
	if !first.Weighted() && !assumed.Logger.Dithers(p.Actions) {
		// A regression needs variety in the logs, wherever it came from.
		assumed.Logger = fit.Logger(plain, plainWhole)
	}
	var smoothings []float64
	c := firstCertified(p, options.Methods, func(method Method, plan model.Policy) (c Certificate) {
		switch refusal := refuseLoops(plan, assumed, fitted, summary.Episodic, unexcited); {
		case refusal != nil:
			return assumed.refused(method, method.Samples(summary, p.History), plan, refusal)
		case method.Weighted():
			w := assumed.weighting(method, method.Samples(summary, plain.History))
			tau := w.leastError(plan)
			c, smoothings = w.certificate(plan, tau), append(smoothings, tau)
		default:
			own := inflationOf(fitted.Model, plan, ownMeasure(p.Layout, summary, method, whole))
			c = assumed.featureCertificate(method, method.Samples(summary, p.History), plan, own)
		}
		// More rows would not cure these two, so they come before a lack of rows.
		if c.Certified() || c.Refusal.Reason != evaluation.InfiniteVariance && float64(c.Samples) >= options.MinEffective {
			c.Refusal = cmp.Or(fitted.refuseBeyondRange(plan, summary.Ranges), c.Refusal)
		}
		c.Refusal = cmp.Or(fitted.refuseBeyondLimits(plan), c.Refusal)
		return c
	})
	c.MustSettle, c.smoothings = fitted.mustSettle(p.Plan, summary.Episodic), smoothings
	return c
}

// assuming is the problem that a method's model is built in. A stated plant has no memory, and
// neither have weights.
func assuming(p *model.Problem, method Method) *model.Problem {
	if p.Plant != nil || method.Weighted() {
		return p.WithLags(0)
	}
	return p
}

// RefuseShort refuses a log too short to fit anything to.
func RefuseShort(p *model.Problem, summary *sums.Summary, minEffective float64) *evaluation.Refusal {
	rows, needed := summary.Rows(p.History), 2*(p.Size()+p.Observed())
	switch episodes := summary.Episodes; {
	case rows < needed:
		return &evaluation.Refusal{
			Reason:  evaluation.TooFewEffectiveSamples,
			Finding: fmt.Sprintf("The logs hold %d usable transitions, too few to fit the plant.", rows),
			Remedy:  fmt.Sprintf("Log at least %s, and several times that for a plan far from the logger.", samplesize.Format(max(minEffective, float64(needed)))),
		}
	case p.Horizon > 0 && episodes < sums.FewestEpisodes:
		reason := evaluation.HorizonTooLong
		if summary.Episodic && summary.ShortEpisodes == 0 {
			reason = evaluation.TooFewEffectiveSamples
		}
		return &evaluation.Refusal{
			Reason: reason,
			Finding: fmt.Sprintf("The logs hold %d episodes or windows of %d steps (%d more end sooner), and at least %d are needed.",
				episodes, p.Horizon, summary.ShortEpisodes, sums.FewestEpisodes),
			Remedy: "Log more of them, or shorten the horizon.",
		}
	}
	return nil
}

// refuseLoops holds the conditions that every method shares, on the stated model and on
// the logs themselves: a stated model may like a plan that diverges on the real plant.
func refuseLoops(plan model.Policy, assumed, fitted system, episodic bool, unexcited *evaluation.Refusal) *evaluation.Refusal {
	p := fitted.Problem
	if radius, unstable := assumed.instability(plan); unstable && p.Horizon == 0 && p.Plant != nil {
		return planUnstable(onStatedPlant, radius)
	}
	if unexcited != nil {
		return unexcited
	}
	if radius, unstable := fitted.instability(plan); unstable && fitted.mustSettle(plan, episodic) {
		return planUnstable(onFittedPlant, radius)
	}
	if !fitted.options.Methods[0].Weighted() && p.Inputs > 0 {
		// The logs have shown their variety, and a logger fitted to a few lags says little of a
		// loop that slow inputs drive.
		return nil
	}
	return assumed.refuse(plan)
}

// mustSettle reports whether an unstable loop disqualifies the plan. A policy runs on
// after any horizon, so it does, unless the episodes are a task that the logger itself
// does not settle on.
func (s system) mustSettle(plan model.Policy, episodic bool) bool {
	if s.Problem.Horizon == 0 {
		return true
	}
	_, loggerUnstable := s.instability(s.Logger)
	return plan.Steps == 0 && (!episodic || !loggerUnstable)
}

// ownMeasure is the method's factor against the logs' own moments. A test signal of few
// levels, for one, leaves FQE's features dependent where a Gaussian's would not be.
func ownMeasure(l model.Layout, summary *sums.Summary, method Method, whole evaluation.Sums) func(linalg.Matrix) float64 {
	gram := linalg.Square(whole[fit.PooledGram])
	if method.Basis == LinearFit {
		return causeMeasure(l, gram)
	}
	table := summary.Total[sums.FeatureGram]
	c := fit.FeatureFactor(l, floats.ScaleTo(make([]float64, len(table)), 1/gram.At(0, 0), table))
	return func(moments linalg.Matrix) float64 { return c.Leverage(linalg.Pack(moments)) }
}

// causeMeasure is Model's factor against sums of y, over the entries that its regression reads.
func causeMeasure(l model.Layout, gram linalg.Matrix) func(linalg.Matrix) float64 {
	causes := l.WithoutTargets(linalg.Span(0, l.Size()))
	measure := momentMeasure(LinearFit, model.FromGram(linalg.Pick(gram, causes, causes)).Moments())
	return func(moments linalg.Matrix) float64 { return measure(linalg.Pick(moments, causes, causes)) }
}
