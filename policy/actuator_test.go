package policy_test

import (
	"math"
	"testing"

	"github.com/plangate/plangate/policy"
)

func TestAnActuatorsPartsAndTheirOrder(t *testing.T) {
	none := math.NaN()
	for name, c := range map[string]struct {
		policy.Actuator
		last, command, want float64
		held                bool
	}{
		"no part":                         {policy.Actuator{}, 5, -1.25, -1.25, false},
		"a step rounds down":              {policy.Actuator{Step: 0.5}, 0, 1.2, 1, false},
		"a step rounds below zero":        {policy.Actuator{Step: 0.5}, 0, -1.3, -1.5, false},
		"a dead band ignores":             {policy.Actuator{Deadband: 1}, 5, 4.1, 5, false},
		"a dead band lets all through":    {policy.Actuator{Deadband: 1}, 5, 6.5, 6.5, false},
		"a move of just the dead band":    {policy.Actuator{Deadband: 0.1}, 0.2, 0.3, 0.3, false},
		"a rate holds a rise":             {policy.Actuator{Rate: 2}, 5, 9, 7, true},
		"a rate holds a fall":             {policy.Actuator{Rate: 2}, 5, -9, 3, true},
		"a move of just the rate":         {policy.Actuator{Rate: 2}, 5, 7, 7, false},
		"a least value of zero":           {policy.Actuator{Min: new(0.0)}, 5, -1, 0, true},
		"a greatest value":                {policy.Actuator{Max: new(3.0)}, 0, 4, 3, true},
		"a command at the limit":          {policy.Actuator{Max: new(3.0)}, 0, 3, 3, false},
		"a first action is free":          {policy.Actuator{Deadband: 100, Rate: 1}, none, 9, 9, false},
		"a first action is clamped":       {policy.Actuator{Step: 2, Max: new(7.0)}, none, 9.5, 7, true},
		"the step precedes the dead band": {policy.Actuator{Step: 1, Deadband: 0.8}, 0, 0.6, 1, false},
		"the dead band precedes the rate": {policy.Actuator{Deadband: 2, Rate: 1}, 0, 3, 1, true},
		"the step precedes the rate":      {policy.Actuator{Step: 1, Rate: 1.5}, 0, 5, 1.5, true},
		"the rate precedes the clamp":     {policy.Actuator{Rate: 1, Max: new(3.0)}, 10, 0, 3, true},
	} {
		if got, held := c.Apply(c.last, c.command); got != c.want || held != c.held {
			t.Errorf("%s: %v, held %v; want %v, held %v", name, got, held, c.want, c.held)
		}
	}
}
