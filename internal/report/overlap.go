package report

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
)

// mostOverlaps bounds the pairs of a state and an action that are drawn.
const mostOverlaps = 6

// overlapCharts draws the logs under the plan's ellipse, for the first pairs of a state and an action.
// The ellipse knows no actuator, so a replay has none.
func overlapCharts(f assess.Figures) (charts []*chart) {
	if len(f.Picture.Rows) == 0 || f.Picture.Path != nil {
		return nil
	}
	columns := len(f.Picture.Columns)
	for state := range f.States {
		for action := columns - f.Actions; action < columns && len(charts) < mostOverlaps; action++ {
			charts = append(charts, overlapChart(f.Picture, state, action))
		}
	}
	return charts
}

func overlapChart(p loop.Picture, state, action int) *chart {
	c := plot(p.Columns[state], p.Columns[action])
	c.Title = fmt.Sprintf("Logs and plan: %s against %s", p.Columns[action], p.Columns[state])
	c.Caption = "Dots are logged rows. The plan has no ellipse: it does not settle, or these logs cannot tell where."
	var xs, ys []float64
	if p.Plan != nil {
		xs, ys = ellipse(*p.Plan, state, action)
		c.Caption = "Dots are logged rows. The plan would spend 95% of its steps in the ellipse, which should lie among them."
	}
	outline := len(xs)
	for _, row := range p.Rows {
		xs, ys = append(xs, row[state]), append(ys, row[action])
	}
	x, y := scaleOver(xs, 0.05, plotLeft, plotRight), scaleOver(ys, 0.05, plotBottom, plotTop)
	for _, tick := range x.ticks(7) {
		c.xTick(x.at(tick), tick)
	}
	for _, tick := range y.ticks(6) {
		c.yTick(y.at(tick), tick)
	}
	var points []float64
	for i := range xs {
		if i < outline {
			points = append(points, x.at(xs[i]), y.at(ys[i]))
		} else {
			c.Dots = append(c.Dots, dot{"row", x.at(xs[i]), y.at(ys[i]), 2})
		}
	}
	if outline > 0 {
		c.line("plan", points...)
	}
	return c
}

// ellipse is the closed outline that holds 95 % of two of a law's columns: mean + r L (cos t, sin t),
// with L Lᵀ their covariance and r² = −2 log 0.05.
func ellipse(law loop.Law, i, j int) (xs, ys []float64) {
	const corners = 72
	radius := math.Sqrt(-2 * math.Log(0.05))
	across, shear := math.Sqrt(max(0, law.Covariance[i][i])), 0.0
	if across > 0 {
		shear = law.Covariance[i][j] / across
	}
	up := math.Sqrt(max(0, law.Covariance[j][j]-shear*shear))
	for corner := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(corner) / corners)
		xs, ys = append(xs, law.Mean[i]+radius*across*cos), append(ys, law.Mean[j]+radius*(shear*cos+up*sin))
	}
	return xs, ys
}
