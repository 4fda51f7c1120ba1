package assess

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/api/v1alpha1"
)

// A Guide is what a column's path is read against.
type Guide struct {
	// Target has a state's target or set point at each point of the path, or is nil.
	Target []float64
	// Bounds has a state's priced ranges, or an action's limits.
	Bounds []Bounds
}

// Bounds are a range. A nil side has no bound.
type Bounds struct{ Min, Max *float64 }

// guides has one for each column of a replay's picture.
func (l loopResult) guides() []Guide {
	if l.Picture.Path == nil {
		return nil
	}
	plant, guides := l.job.referents.Plant.Spec, make([]Guide, len(l.Picture.Columns))
	bound := func(column string, least, most *float64) {
		if at := slices.Index(l.Picture.Columns, column); least != nil || most != nil {
			guides[at].Bounds = append(guides[at].Bounds, Bounds{least, most})
		}
	}
	for _, r := range l.job.evaluation.Spec.Cost.Outside {
		bound(r.State, r.Min, r.Max)
	}
	for _, limit := range plant.ActionLimits {
		bound(limit.Action, limit.Min, limit.Max)
	}
	for state := range plant.States {
		if level, input, ok := l.job.aimOf(state); ok {
			guides[state].Target = slices.Repeat([]float64{level}, len(l.Picture.Path.Rows))
			if input != "" {
				floats.Add(guides[state].Target, l.Picture.Path.Logged[slices.Index(l.Picture.Columns, input)])
			}
		}
	}
	return guides
}

// aimOf is a state's target, if the cost prices the distance from one, or else the plan's set point: a level, plus any input.
func (j *Job) aimOf(state int) (level float64, input string, ok bool) {
	c := costOf(j.evaluation.Spec.Cost)
	if priced := len(c.Q) > 0 && c.Q[state][state] != 0 || len(c.Absolute) > 0 && c.Absolute[state] != 0; priced && len(c.Targets) == 0 {
		if len(c.Target) > 0 {
			level = c.Target[state]
		}
		if len(c.TargetInputs) > 0 {
			input = c.TargetInputs[state]
		}
		return level, input, true
	}
	loops := j.referents.Plan.Spec.PID
	at := slices.IndexFunc(loops, func(l v1alpha1.PIDLoop) bool {
		return l.State == j.referents.Plant.Spec.States[state] && (l.Kp != 0 || l.Ki != 0)
	})
	if at < 0 {
		return 0, "", false
	}
	return loops[at].Setpoint, loops[at].SetpointInput, true
}
