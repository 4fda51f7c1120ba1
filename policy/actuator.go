package policy

import "math"

// An Actuator is what lies between a plan's command and the plant. Its parts apply in the order of its fields, and a zero or nil one does nothing.
type Actuator struct {
	// Step rounds the command to the nearest multiple of it.
	Step float64
	// Deadband ignores a move that is smaller.
	Deadband float64
	// Rate is the greatest move in one step.
	Rate float64
	// Min and Max clamp the action.
	Min, Max *float64
}

// Apply returns the action for a command, given the last action, which is NaN if there was none. It also reports
// whether the rate or the clamp held the action back.
func (a *Actuator) Apply(last, command float64) (action float64, held bool) {
	if a.Step > 0 {
		command = a.Step * math.Round(command/a.Step)
	}
	// A move of exactly the dead band is made, however the subtraction rounds.
	if math.Abs(command-last) < a.Deadband*(1-1e-9) {
		command = last
	}
	action = command
	if a.Rate > 0 && math.Abs(action-last) > a.Rate {
		action = last + math.Copysign(a.Rate, action-last)
	}
	if a.Min != nil && action < *a.Min {
		action = *a.Min
	}
	if a.Max != nil && action > *a.Max {
		action = *a.Max
	}
	return action, action != command
}
