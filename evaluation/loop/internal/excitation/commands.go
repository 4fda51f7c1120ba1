package excitation

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/policy"
)

// Commands says what a log's actions show of the commands that their actuators were given.
type Commands struct {
	rows      *sums.Rows
	actuators []policy.Actuator
	clamps    [][2]float64
}

// CommandsOf takes any value that is the least or the greatest in several rows for a clamp, whether or not that was declared.
func CommandsOf(rows *sums.Rows, actuators []policy.Actuator) Commands {
	c := Commands{rows: rows, actuators: actuators}
	for action := range actuators {
		c.clamps = append(c.clamps, clamps(rows, action))
	}
	return c
}

// clamps is the least and the greatest value of an action if several rows have it, and otherwise infinite.
func clamps(log *sums.Rows, action int) [2]float64 {
	values, limits, ties := log.Action(action), [2]float64{math.Inf(1), math.Inf(-1)}, [2]int{}
	for row, v := range values {
		for side, sign := range [2]float64{-1, 1} {
			switch {
			case !log.Places[row].Acted:
			case sign*v > sign*limits[side]:
				limits[side], ties[side] = v, 0
			case v == limits[side]:
				ties[side]++
			}
		}
	}
	for side, sign := range [2]int{-1, 1} {
		if ties[side] == 0 {
			limits[side] = math.Inf(sign)
		}
	}
	return limits
}

// between is the range of the commands that would have given a row's action, in scaled units.
func (c Commands) between(row, action int) (low, high float64) {
	a, values, scale := &c.actuators[action], c.rows.Action(action), c.rows.Scaler.Scale[c.rows.Layout.Observed()+action]
	value, move, slack := values[row], math.NaN(), a.Step/2
	if row > 0 && c.rows.Places[row].Depth > 0 {
		move = scale * (value - values[row-1])
	}
	if move == 0 && a.Step > 0 {
		slack = max(slack, a.Step*(math.Ceil(a.Deadband/a.Step)-0.5))
	} else if move == 0 {
		slack = a.Deadband
	}
	low, high = value-slack/scale, value+slack/scale
	atRate := a.Rate > 0 && math.Abs(move) >= (1-rateSlack)*a.Rate
	if value == c.clamps[action][0] || atRate && move < 0 {
		low = math.Inf(-1)
	}
	if value == c.clamps[action][1] || atRate && move > 0 {
		high = math.Inf(1)
	}
	return low, high
}

// held reports whether a clamp or a rate held back any of a row's actions.
func (c Commands) held(row int) bool {
	for action := range c.actuators {
		if low, high := c.between(row, action); math.IsInf(high-low, 1) {
			return true
		}
	}
	return false
}

// Shown reports whether each of a row's actions is its command, to within a step.
func (c Commands) Shown(row int) bool {
	for action, a := range c.actuators {
		if low, high := c.between(row, action); (high-low)*c.rows.Scaler.Scale[c.rows.Layout.Observed()+action] > 1.5*a.Step {
			return false
		}
	}
	return true
}

// censored is the dither that took a wanted action to a command within a range, and its square. They are the means of
// a Gaussian that is cut to that range, or else its nearest point.
func censored(low, high, wanted, spread float64) (value, square float64) {
	const farTail = 6
	nearest := min(high, max(low, wanted)) - wanted
	if spread == 0 || high-low < spread*1e-6 || math.Abs(nearest) > farTail*spread {
		return nearest, nearest * nearest
	}
	from, to := max(-40, (low-wanted)/spread), min(40, (high-wanted)/spread)
	mass := distuv.UnitNormal.CDF(to) - distuv.UnitNormal.CDF(from)
	if from > 0 {
		mass = distuv.UnitNormal.CDF(-from) - distuv.UnitNormal.CDF(-to)
	}
	first, last := distuv.UnitNormal.Prob(from), distuv.UnitNormal.Prob(to)
	return spread * (first - last) / mass, spread * spread * (1 + (from*first-to*last)/mass)
}
