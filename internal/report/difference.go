package report

import (
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
)

// A difference is the interval that a verdict was read from. A missing bound is infinite.
type difference struct {
	lower, value, upper, threshold float64
	passesAbove                    bool
	// heldBy names a check that holds the plan wherever the interval lies.
	heldBy string
}

func differenceOf(status v1alpha1.PlanEvaluationStatus) (difference, bool) {
	i := status.Difference
	if i == nil || i.Value == nil || status.Tolerance == nil {
		return difference{}, false
	}
	d := difference{lower: math.Inf(-1), value: *i.Value, upper: math.Inf(1), threshold: *status.Tolerance}
	if i.Lower != nil {
		d.lower = *i.Lower
	}
	if i.Upper != nil {
		d.upper = *i.Upper
	}
	if status.Goal == v1alpha1.GoalMaximize {
		d.threshold, d.passesAbove = 0-d.threshold, true
	}
	if c := status.HeldBy(); c != nil {
		d.heldBy = c.Name
	}
	return d, true
}

func (d difference) scale(from, to float64) scale {
	return scaleOver([]float64{d.lower, d.value, d.upper, d.threshold}, 0.2, from, to)
}

// Bar draws the difference against the tolerance in two lines of text, or none without an estimate.
func Bar(status v1alpha1.PlanEvaluationStatus) []string {
	const width = 60
	d, ok := differenceOf(status)
	if !ok {
		return nil
	}
	s := d.scale(0, width-1)
	at := func(x float64) int { return int(math.Round(s.at(x))) }
	bar, legend := slices.Repeat([]rune{'·'}, width), slices.Repeat([]rune{' '}, at(d.threshold))
	for i := at(d.lower); i <= at(d.upper); i++ {
		bar[i] = '━'
	}
	bar[at(d.value)], bar[at(d.threshold)] = '●', '┃'
	left, right := []rune("← passes "), " fails →"
	if d.passesAbove {
		left, right = []rune("← fails "), " passes →"
	}
	if d.heldBy != "" {
		left, right = []rune(strings.Replace(string(left), "passes", "clears", 1)), strings.Replace(right, "passes", "clears", 1)+"  (a check holds it)"
	}
	copy(legend[max(0, len(legend)-len(left)):], left)
	return []string{string(bar), string(legend) + "┃" + right}
}

func differenceChart(status v1alpha1.PlanEvaluationStatus) *chart {
	const width, top, middle, bottom = 880, 24, 66, 100
	d, ok := differenceOf(status)
	if !ok {
		return nil
	}
	c := &chart{
		Title: "The difference against the tolerance", Width: width, Height: bottom + 24,
		Caption: "The dot is the estimate and the bar its interval. The plan passes if the whole bar lies in the green part.",
	}
	passes := "passes"
	if d.heldBy != "" {
		passes, c.Caption = "clears", "The dot is the estimate and the bar its interval. The check "+d.heldBy+" holds the plan even if the whole bar lies in the green part."
	}
	x := d.scale(0, width)
	edge := x.at(d.threshold)
	if d.passesAbove {
		c.box("passing", edge, top, width, bottom)
		c.label("strong", "middle", edge, top-9, passes+" above "+assess.Figure(d.threshold))
	} else {
		c.box("passing", 0, top, edge, bottom)
		c.label("strong", "middle", edge, top-9, passes+" below "+assess.Figure(d.threshold))
	}
	c.line("axis", 0, bottom, width, bottom)
	for _, tick := range x.ticks(9) {
		if at := x.at(tick); at > 24 && at < width-24 {
			c.line("axis", at, bottom, at, bottom+4)
			c.label("", "middle", at, bottom+18, assess.Figure(tick))
		}
	}
	c.line("threshold", edge, top, edge, bottom)
	c.line("interval", x.at(d.lower), middle, x.at(d.upper), middle)
	c.Dots = append(c.Dots, dot{"estimate", x.at(d.value), middle, 7})
	c.label("strong", "middle", x.at(d.value), middle-16, assess.Figure(d.value))
	if !math.IsInf(d.lower, 0) {
		c.label("", "end", x.at(d.lower)-12, middle+4, assess.Figure(d.lower))
	}
	if !math.IsInf(d.upper, 0) {
		c.label("", "start", x.at(d.upper)+12, middle+4, assess.Figure(d.upper))
	}
	return c
}
