package loop

import (
	"cmp"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	defaultModelError = 1.0
	defaultResamples  = 200
	defaultMaxRefused = 0.05
)

func (p Problem) layout() model.Layout {
	l := model.Layout{States: len(p.States), Inputs: len(p.Inputs), Actions: len(p.Actions)}
	aims := slices.Concat(p.Cost.TargetInputs, traitsOf(p.Plan).setpoints, traitsOf(p.Logger).setpoints, traitsOf(p.Baseline).setpoints)
	for i, input := range p.Inputs {
		if slices.Contains(aims, input) {
			l.Targets |= 1 << i
		}
	}
	return l
}

// storedLayout has the context columns too, as a row of the log does.
func (p Problem) storedLayout() model.Layout {
	l := p.layout()
	l.Context = len(p.context())
	return l
}

func (p Problem) settings() evaluation.Settings {
	return evaluation.Settings{MinEffective: p.MinEffective, Confidence: p.Confidence}
}

func (p Problem) method() Method { return cmp.Or(p.Method, Auto) }

// horizon is the number of steps evaluated, or 0 for the average cost.
func (p Problem) horizon() int {
	return cmp.Or(p.Horizon, traitsOf(p.Plan).steps)
}

func (l Limit) bounds() [2]float64 {
	return [2]float64{*cmp.Or(l.Min, new(math.Inf(-1))), *cmp.Or(l.Max, new(math.Inf(1)))}
}

// limitsOf is an action's tightest stated bounds, in its own units.
func (p Problem) limitsOf(action int) [2]float64 {
	bounds := Limit{}.bounds()
	for _, limit := range p.Limits {
		if limit.Action == p.Actions[action] {
			bounds = [2]float64{max(bounds[0], limit.bounds()[0]), min(bounds[1], limit.bounds()[1])}
		}
	}
	return bounds
}

func (p Problem) resamples() int { return cmp.Or(p.Resamples, defaultResamples) }

// estimator is the zero value for Auto, and for a name that is no method.
func (m Method) estimator() certificate.Method { return estimator.Named(string(m)) }

func (m Method) weighted() bool { return m.estimator().Weighted() }

func (m Method) stationary() bool { return m.estimator().Basis == certificate.StationaryWeights }

// candidates lists the methods to try in a layout, in order.
func (p Problem) candidates(l model.Layout) []certificate.Method {
	switch method := p.method(); {
	case method != Auto:
		return []certificate.Method{method.estimator()}
	case l.Size()-1 > sums.MostNarrow || l.Inputs > 0 || l.Instruments.Used || p.remembers():
		return []certificate.Method{Model.estimator()}
	default:
		return []certificate.Method{FQE.estimator(), Model.estimator()}
	}
}

func (p Problem) triesFQE(l model.Layout) bool {
	return slices.Contains(p.candidates(l), FQE.estimator())
}

// options is what it takes to certify the problem in a layout.
func (p Problem) options(l model.Layout) *certificate.Options {
	options := &certificate.Options{
		Methods: p.candidates(l), MinEffective: p.settings().Needed(), AnyRange: p.Unchecked,
		Smoothing: p.Smoothing, ModelError: *cmp.Or(p.ModelError, new(defaultModelError)),
	}
	for action := range p.Actions {
		options.Limits = append(options.Limits, p.limitsOf(action))
	}
	return options
}

// level is that of the intervals on a log.
func (p Problem) level(s summed) evaluation.Level {
	level := p.settings().Level()
	if p.Growing {
		level.Growing = max(1, p.Method.estimator().Samples(s.summary, s.problem.History))
	}
	return level
}
