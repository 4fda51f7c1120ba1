package report

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/assess"
)

// effectiveChart draws the effective samples at each horizon or step from 1, on a logarithmic scale from 1.
func effectiveChart(effective []float64, needed float64, along string) *chart {
	if len(effective) < 2 {
		return nil
	}
	c := plot(along, "effective samples")
	c.Title = "Effective samples by " + along
	c.Caption = "What the logs are worth for this plan. Below the dashed line they cannot evaluate it."
	decades := math.Ceil(math.Log10(max(10, 2*needed, slices.Max(effective))))
	x, y := scale{1, float64(len(effective)), plotLeft, plotRight}, scale{0, decades, plotBottom, plotTop}
	for _, tick := range x.ticks(min(8, len(effective)-1)) {
		c.xTick(x.at(tick), tick)
	}
	for _, tick := range y.ticks(min(6, int(decades))) {
		c.yTick(y.at(tick), math.Pow(10, tick))
	}
	var points []float64
	for i, n := range effective {
		points = append(points, x.at(float64(i+1)), y.at(math.Log10(n)))
	}
	c.line("curve", points...)
	floor := y.at(math.Log10(needed))
	c.line("threshold", plotLeft, floor, plotRight, floor)
	c.label("", "end", plotRight, floor-6, assess.Figure(needed)+" needed")
	return c
}

func weightsChart(octaves []decision.Octave) *chart {
	if len(octaves) == 0 {
		return nil
	}
	c := plot("weight", "rows")
	c.Title = "The weights"
	c.Caption = "How much likelier the plan is than the logger to take a row's action. A few large weights make a wide interval. The first bar takes all below it too."
	most := 1
	for _, o := range octaves {
		most = max(most, o.Rows)
	}
	x, y := scale{0, float64(len(octaves)), plotLeft, plotRight}, scale{0, 1.05 * float64(most), plotBottom, plotTop}
	for _, tick := range y.ticks(min(6, most)) {
		c.yTick(y.at(tick), tick)
	}
	for i, o := range octaves {
		if left, right := x.at(float64(i)), x.at(float64(i+1)); o.Rows > 0 {
			c.box("count", left+1, min(plotBottom-1, y.at(float64(o.Rows))), right-1, plotBottom)
		}
	}
	for i := len(octaves); i >= 0; i -= 1 + len(octaves)/6 {
		c.xTick(x.at(float64(i)), math.Ldexp(octaves[0].From, i))
	}
	return c
}
