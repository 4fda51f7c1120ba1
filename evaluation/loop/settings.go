package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/policy"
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
	a := p.actuatorOf(action)
	return Limit{Min: a.Min, Max: a.Max}.bounds()
}

// actuatorOf joins all that is stated of an action's actuator.
func (p Problem) actuatorOf(action int) (a policy.Actuator) {
	for _, l := range p.Limits {
		if l.Action != p.Actions[action] {
			continue
		}
		a.Step, a.Deadband, a.Rate = cmp.Or(l.Step, a.Step), cmp.Or(l.Deadband, a.Deadband), cmp.Or(l.Rate, a.Rate)
		if l.Min != nil && (a.Min == nil || *l.Min > *a.Min) {
			a.Min = l.Min
		}
		if l.Max != nil && (a.Max == nil || *l.Max < *a.Max) {
			a.Max = l.Max
		}
	}
	return a
}

// nonlinear names the first field that only Replay can evaluate, or is empty.
func (p Problem) nonlinear() string {
	switch i := slices.IndexFunc(p.Limits, func(l Limit) bool { return l.Step != 0 || l.Deadband != 0 || l.Rate != 0 }); {
	case i >= 0:
		return fmt.Sprintf("actionLimits[%d]", i)
	case len(p.Cost.Outside) > 0:
		return "cost.outside"
	case len(p.Cost.Absolute) > 0:
		return "cost.absolute"
	}
	return ""
}

func (p Problem) resamples() int { return cmp.Or(p.Resamples, defaultResamples) }

// estimator is the zero value for Auto, and for a name that is no method.
func (m Method) estimator() certificate.Method { return estimator.Named(string(m)) }

func (m Method) weighted() bool { return m.estimator().Weighted() }

func (m Method) stationary() bool { return m.estimator().Basis == certificate.StationaryWeights }

// candidates lists the methods to try in a layout, in order.
func (p Problem) candidates(l model.Layout) []certificate.Method {
	switch method := p.method(); {
	case method == Replay || p.nonlinear() != "":
		return []certificate.Method{Model.estimator()} // Replay starts from what Model finds.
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
