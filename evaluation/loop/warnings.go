package loop

import (
	"fmt"
	"math"
)

// mostBiasShare is the share of the half-width above which PDIS's bias is worth a warning.
const mostBiasShare = 0.05

// warningsOf says what weakens a result without changing its verdict.
func warningsOf(r Result) (warnings []string) {
	e, c := r.Estimate, r.Certificate
	if bias := e.NormalisationBias; bias != nil && math.Abs(*bias) > mostBiasShare*e.Cost.HalfWidth() {
		warnings = append(warnings, fmt.Sprintf(
			"Scaling the weights biases PDIS by about %.3g, which is %.0f%% of the interval's half-width, and the true bias can be several times that. Log more episodes, shorten the horizon, or use the method Auto.",
			*bias, 100*math.Abs(*bias)/e.Cost.HalfWidth()))
	}
	if c.CIReliable != nil && !*c.CIReliable {
		warnings = append(warnings, "The weights' fourth moment is infinite, so the interval's own width is uncertain. More dither in the logger, or the method Auto, avoids that.")
	}
	if l := r.LoggerCheck; l != nil && !l.Passed() && c.Method.weighted() {
		warnings = append(warnings, fmt.Sprintf(
			"The logger seems to read %s when it sets %q (p = %.2g), which the weights do not see. Add that to the states, or use the method Auto.",
			l.Column, l.Action, l.PValue))
	}
	return warnings
}
