package calibration

import "math"

// An actuator stands between every policy and the plant. Its position is what is logged and priced.
// The zero value goes wherever it is told.
type actuator struct {
	// step rounds the command, and a move smaller than deadband is not made.
	step, deadband float64
	// backlash is how far the command must lead the position to move it.
	backlash float64
	// rate is the largest move in a step.
	rate float64
	// min and max bound the position, unless they are equal.
	min, max float64
}

// move returns the position that a command leads to, and whether the rate or the clamp held it back.
func (a *actuator) move(from, command float64) (to float64, held bool) {
	to = rounded(command, a.step)
	if math.Abs(to-from) < a.deadband {
		to = from
	}
	if a.backlash > 0 {
		to = clamp(from, to-a.backlash, to+a.backlash)
	}
	wanted := to
	if a.rate > 0 {
		to = clamp(to, from-a.rate, from+a.rate)
	}
	if a.min < a.max {
		to = clamp(to, a.min, a.max)
	}
	return to, to != wanted
}

func clamp(x, least, most float64) float64 { return min(most, max(least, x)) }

// rounded is the nearest multiple of step, or x if step is zero.
func rounded(x, step float64) float64 {
	if step == 0 {
		return x
	}
	return step * math.Round(x/step)
}
