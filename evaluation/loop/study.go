package loop

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// fewestEpisodes is the fewest episodes or windows that give a horizon its starts and
// its baseline.
const fewestEpisodes = 20

// A study is a task together with the log that it is asked of.
type study struct {
	*task
	source  source
	summary *summary
}

func newStudy(ctx context.Context, p Problem, log evaluation.Log) (*study, error) {
	source, err := open(ctx, p, log)
	if err != nil {
		return nil, err
	}
	s := &study{task: newTask(p, source.frame), source: source}
	s.summary, err = summarise(ctx, source, recipe{
		view: s.view(), features: slices.Contains(s.candidates(), FQE), horizon: s.horizon, cost: s.cost,
	})
	if err == nil && s.summary.transitions == 0 {
		err = fault("logs", "has no two consecutive rows in one unit and episode, so it shows no step of the plant: check the time, unit and episode columns")
	}
	return s, err
}

func (s *study) view() view { return view{stored: s.source.layout, seen: s.layout} }

// at is the study with another history.
func (s *study) at(history int) *study {
	t := *s.task
	t.history = history
	return &study{task: &t, source: s.source, summary: s.summary}
}

// whole is the evidence of all groups together.
func (s *study) whole() evaluation.Sums {
	return s.evidence([]evaluation.Sums{s.summary.total}, allRows)[0]
}

// samples is what the method counts.
func (s *study) samples(method Method) int {
	if method == PDIS {
		return s.summary.episodes
	}
	return int(s.view().count(s.summary.total, everyRow, s.history, maxLags))
}

// fittedModel is the plant and the logger as the evidence shows them.
func (t *task) fittedModel(e evaluation.Sums) model {
	w, _ := t.fittedWorld(e)
	plant, _ := w.plant.(linearPlant)
	return model{task: t, world: w, plant: plant.lasting(), logger: t.fittedLogger(e), where: onFittedPlant}
}

// assumedModel is the fitted model with whatever was stated in its place. The task
// must have no history if the plant was stated.
func (t *task) assumedModel(e evaluation.Sums) model {
	m := t.fittedModel(e)
	if t.logger != nil {
		m.logger = *t.logger
	}
	if t.plant != nil {
		m.plant, m.world.plant, m.where = *t.plant, linearPlant{*t.plant}, onStatedPlant
	}
	return m
}

// certify judges the plan under the task's method, or under those that Auto tries.
func (s *study) certify(plan actor) Certificate {
	methods := s.candidates()
	if last := methods[len(methods)-1]; s.refuseShort() != nil {
		return unreached(last, s.samples(last), s.refuseShort())
	}
	simple, whole := s.at(0), s.whole()
	fitted := s.fittedModel(whole)
	assumed := s.assumedModel(whole)
	if s.history > 0 && (s.plant != nil || methods[0].weighted()) {
		assumed = simple.assumedModel(simple.whole())
	}
	if !methods[0].weighted() && !assumed.logger.hasDensity() {
		// A regression needs variety in the logs, wherever it came from.
		assumed.logger = assumed.task.fittedLogger(s.at(assumed.world.history).whole())
	}
	refusal := s.refuseLoops(plan, assumed, fitted)
	return firstCertified(methods, func(method Method) Certificate {
		switch {
		case refusal != nil:
			return assumed.refused(method, s.samples(method), plan, refusal)
		case method.weighted():
			w := assumed.weighing(method, simple.samples(method))
			return w.certificate(plan, w.leastError(plan))
		default:
			return assumed.featureCertificate(method, s.samples(method), plan, reachOf(fitted.world, plan, s.ownMeasure(method, whole)))
		}
	})
}

// refuseShort refuses a log too short to fit anything to.
func (s *study) refuseShort() *evaluation.Refusal {
	rows, needed := s.samples(Model), 2*(s.size()+s.observed())
	switch episodes := s.summary.episodes; {
	case rows < needed:
		return &evaluation.Refusal{
			Reason:  evaluation.TooFewEffectiveSamples,
			Finding: fmt.Sprintf("The logs hold %d usable transitions, too few to fit the plant.", rows),
			Remedy:  fmt.Sprintf("Log at least %s, and several times that for a plan far from the logger.", roughly(max(s.minEffective, float64(needed)))),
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
func (s *study) refuseLoops(plan actor, assumed, fitted model) *evaluation.Refusal {
	if radius, unstable := assumed.instability(plan); unstable && s.horizon == 0 && s.plant != nil {
		return planUnstable(onStatedPlant, radius)
	}
	if refusal := s.refuseUnexcited(); refusal != nil {
		return refusal
	}
	if radius, unstable := fitted.instability(plan); unstable && s.mustSettle(plan, fitted) {
		return planUnstable(onFittedPlant, radius)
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
	return !plan.ends && (!s.summary.episodic || !loggerUnstable)
}

// ownMeasure is the method's factor against the logs' own moments. A test signal of few
// levels, for one, leaves FQE's features dependent where a Gaussian's would not be.
func (s *study) ownMeasure(method Method, whole evaluation.Sums) func(matrix) float64 {
	gram := square(whole[pooledGram])
	if method == Model {
		return momentMeasure(Model, lawOf(block(gram, 0, s.size())).moments())
	}
	table := s.summary.total[featureGram]
	f := featureFactor(s.layout, floats.ScaleTo(make([]float64, len(table)), 1/gram.At(0, 0), table))
	return func(moments matrix) float64 { return f.leverage(pack(moments)) }
}
