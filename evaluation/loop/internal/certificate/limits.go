package certificate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// The most of its time that a plan may spend outside an action's limits, and outside
// the range that the logs show of an action without limits.
const (
	mostBeyondLimits = 0.01
	mostBeyondRange  = 0.10
)

var noLimits = [2]float64{math.Inf(-1), math.Inf(1)}

// unlimited keeps the sides of an action's range that have no stated limit. A limit vouches for the
// plant up to it.
func (options *Options) unlimited(action int, logged [2]float64) [2]float64 {
	for side, limit := range options.Limits[action] {
		if linalg.Finite(limit) {
			logged[side] = noLimits[side]
		}
	}
	return logged
}

// beyond is the share of its time that the plan has an action outside bounds, which are
// in the action's own units, and the greatest chance of that at any one step.
func (s system) beyond(plan model.Policy, action int, bounds [2]float64) (share, worst float64) {
	scaler, at := s.Problem.ActionScaler(), s.Model.ActionsAt(0)[action]
	s.Model.Follow(plan, func(_ int, law model.Gaussian) {
		// A schedule may sit exactly on a bound.
		const slack = 1e-9
		normal := distuv.Normal{Mu: law.Mean[at], Sigma: max(law.Spread(at), slack/10)}
		chance := normal.CDF((bounds[0]-scaler.Centre[action])/scaler.Scale[action]-slack) + normal.Survival((bounds[1]-scaler.Centre[action])/scaler.Scale[action]+slack)
		share, worst = share+chance/float64(max(1, s.Model.Horizon)), max(worst, chance)
	})
	return share, worst
}

// refuseBeyondLimits refuses a plan that the real actuator would clip: the loop that ran
// would not be the one evaluated.
func (s system) refuseBeyondLimits(plan model.Policy) *evaluation.Refusal {
	for action, name := range s.Problem.ActionNames() {
		bounds := s.options.Limits[action]
		if bounds == noLimits {
			continue
		}
		if share, worst := s.beyond(plan, action, bounds); !(share <= mostBeyondLimits && worst < 0.5) {
			return &evaluation.Refusal{
				Reason: evaluation.LimitsBind,
				Finding: fmt.Sprintf("The plan would ask for %q outside its limits %.3g%% of the time, and more than %g%%, or most of any one step, is too much to ignore.",
					name, 100*share, 100*mostBeyondLimits),
				Remedy: "Evaluate it on logs with the method Auto or Replay, which run it through the limits.",
			}
		}
	}
	return nil
}

// refuseBeyondRange refuses a plan that acts where the logs never did.
func (s system) refuseBeyondRange(plan model.Policy, ranges [][2]float64) *evaluation.Refusal {
	scaler := s.Problem.ActionScaler()
	for action, name := range s.Problem.ActionNames() {
		var logged [2]float64
		for side, extreme := range ranges[action] {
			logged[side] = scaler.Centre[action] + scaler.Scale[action]*extreme
		}
		if share, _ := s.beyond(plan, action, s.options.unlimited(action, logged)); !(share <= mostBeyondRange) && !s.options.AnyRange {
			return &evaluation.Refusal{
				Reason: evaluation.MissingSupport,
				Finding: fmt.Sprintf("The plan would set %q outside its logged range of [%.4g, %.4g] %.3g%% of the time, and the logs cannot vouch for more than %g%%.",
					name, logged[0], logged[1], 100*share, 100*mostBeyondRange),
				Remedy: "Evaluate a plan nearer to the logger, or log with more dither. If the plant is known to respond evenly over a wider range, state that range in actionLimits.",
			}
		}
	}
	return nil
}
