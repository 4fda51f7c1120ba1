package loop

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
)

// The most of its time that a plan may spend outside an action's limits, and outside
// the range that the logs show of an action without limits.
const (
	mostBeyondLimits = 0.01
	mostBeyondRange  = 0.10
)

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

// unlimited keeps the sides of an action's range that have no stated limit. A limit vouches for the
// plant up to it.
func (p Problem) unlimited(action int, logged [2]float64) [2]float64 {
	for side, limit := range p.limitsOf(action) {
		if finite(limit) {
			logged[side] = Limit{}.bounds()[side]
		}
	}
	return logged
}

// beyond is the share of its time that the plan has an action outside bounds, which are
// in the action's own units, and the greatest chance of that at any one step.
func (m model) beyond(plan actor, action int, bounds [2]float64) (share, worst float64) {
	f, at := m.task.actionFrame(), m.world.actionsAt(0)[action]
	m.world.follow(plan, func(_ int, law gaussian) {
		// A schedule may sit exactly on a bound.
		const slack = 1e-9
		normal := distuv.Normal{Mu: law.mean[at], Sigma: max(law.spread(at), slack/10)}
		chance := normal.CDF((bounds[0]-f.centre[action])/f.scale[action]-slack) + normal.Survival((bounds[1]-f.centre[action])/f.scale[action]+slack)
		share, worst = share+chance/float64(max(1, m.world.horizon)), max(worst, chance)
	})
	return share, worst
}

// refuseBeyondLimits refuses a plan that the real actuator would clip: the loop that ran
// would not be the one evaluated.
func (m model) refuseBeyondLimits(plan actor) *evaluation.Refusal {
	for action, name := range m.task.problem.Actions {
		bounds := m.task.problem.limitsOf(action)
		if bounds == (Limit{}).bounds() {
			continue
		}
		if share, worst := m.beyond(plan, action, bounds); !(share <= mostBeyondLimits && worst < 0.5) {
			return &evaluation.Refusal{
				Reason: evaluation.LimitsBind,
				Finding: fmt.Sprintf("The plan would ask for %q outside its limits of [%g, %g] %.3g%% of the time, and more than %g%%, or most of any one step, is too much to ignore.",
					name, bounds[0], bounds[1], 100*share, 100*mostBeyondLimits),
				Remedy: "Lower the plan's gains or move its offset, so that it stays within the limits.",
			}
		}
	}
	return nil
}

// refuseBeyondRange refuses a plan that acts where the logs never did.
func (s *study) refuseBeyondRange(m model, plan actor) *evaluation.Refusal {
	f := s.actionFrame()
	for action, name := range s.problem.Actions {
		var logged [2]float64
		for side, extreme := range s.summary.ranges[action] {
			logged[side] = f.centre[action] + f.scale[action]*extreme
		}
		if share, _ := m.beyond(plan, action, s.problem.unlimited(action, logged)); !(share <= mostBeyondRange) && !s.problem.Unchecked {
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
