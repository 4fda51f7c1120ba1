package evaluation

import (
	"cmp"
	"fmt"
	"math"
)

// Settings are what every kind of evaluation can be told. A nil one takes its default.
type Settings struct {
	// MinEffective (default 100) is the fewest effective samples that certify.
	MinEffective *float64
	// Confidence (default 0.95) is the intervals' two-sided level.
	Confidence *float64
}

// Needed is the fewest effective samples that certify.
func (s Settings) Needed() float64 { return *cmp.Or(s.MinEffective, new(100.0)) }

// Level is that of a fixed-sample interval.
func (s Settings) Level() Level { return Level{Confidence: *cmp.Or(s.Confidence, new(0.95))} }

// Validate returns the first fault as an [*InputError], or nil.
func (s Settings) Validate() error {
	if c := s.Level().Confidence; !(c > 0 && c < 1) {
		return Fault("confidence", fmt.Sprintf("is %g, and must lie between 0 and 1, such as 0.95", c))
	}
	return NotNegative("minEffective", s.MinEffective)
}

// NotNegative faults a value that is set and is not a finite number of at least 0.
func NotNegative(field string, value *float64) error {
	if value != nil && (!(*value >= 0) || math.IsInf(*value, 1)) {
		return Fault(field, fmt.Sprintf("is %g, and must be a finite number of at least 0", *value))
	}
	return nil
}
