package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
)

// The sizes of the replay's chart. A panel is a heading above a plotting area.
const (
	replayWidth, legendHeight, rowAxisHeight = 880, 28, 30
	panelMargin, panelHeading, panelGap      = 52, 22, 14
	// tallPanels is the most panels that stand one to a row.
	tallPanels = 6
	// characterWidth is about that of a label's letter.
	characterWidth = 7
)

// replayChart draws the logged and the replayed path of each state and then of each action, over the same rows.
func replayChart(f assess.Figures) *chart {
	path := f.Picture.Path
	if path == nil || len(path.Rows) < 2 {
		return nil
	}
	var columns []int
	for column := range f.Picture.Columns {
		if column < f.States || column >= len(f.Picture.Columns)-f.Actions {
			columns = append(columns, column)
		}
	}
	across, height := 1, min(170, 520/float64(len(columns)))
	if len(columns) > tallPanels {
		across, height = 2, 72
	}
	down, pitch := (len(columns)+across-1)/across, panelHeading+height+panelGap
	c := &chart{Title: "The log, and the plan replayed on it", Caption: replayCaption(path), Width: replayWidth, Height: legendHeight + float64(down)*pitch + rowAxisHeight}
	c.replayLegend(f)
	width := float64(replayWidth+2*panelGap) / float64(across)
	for i, column := range columns {
		left, top := float64(i/down)*width, legendHeight+float64(i%down)*pitch+panelHeading
		p := panel{
			chart: c, path: path, column: column, guide: f.Guides[column], state: column < f.States, top: top, bottom: top + height,
			x: scale{float64(path.Rows[0]), float64(path.Rows[len(path.Rows)-1]), left + panelMargin, left + width - 2*panelGap},
		}
		p.draw(f.Picture.Columns[column])
		if i%down == down-1 || i == len(columns)-1 {
			p.rowAxis()
		}
	}
	return c
}

func replayCaption(path *loop.Path) string {
	caption := "The plan runs through the actuators, on the fitted plant, and meets the disturbances that the log met."
	points := len(path.Rows)
	if rows := math.Round(float64(path.Rows[points-1]-path.Rows[0]) / float64(points-1)); rows > 1 {
		caption += fmt.Sprintf(" Each point is the mean of about %.0f rows, so quicker swings do not show.", rows)
	}
	return caption
}

func (c *chart) replayLegend(f assess.Figures) {
	const sample, middle = 22, 8
	left := float64(panelMargin)
	name := func(text string) {
		c.label("", "start", left+sample+6, middle+4, text)
		left += sample + 26 + 6*float64(len(text))
	}
	line := func(class, text string) {
		c.line(class, left, middle, left+sample, middle)
		name(text)
	}
	bounded := func(g assess.Guide) bool { return len(g.Bounds) > 0 }
	line("logged", "logged")
	line("replayed", "replayed")
	if slices.ContainsFunc(f.Guides, func(g assess.Guide) bool { return g.Target != nil }) {
		line("threshold", "target")
	}
	if slices.ContainsFunc(f.Guides[f.States:], bounded) {
		line("limit", "limit")
	}
	if slices.ContainsFunc(f.Guides[:f.States], bounded) {
		c.box("outside", left, middle-6, left+sample, middle+6)
		name("out of range")
	}
}

// A panel is the part of the chart that shows one column.
type panel struct {
	*chart
	path        *loop.Path
	column      int
	guide       assess.Guide
	state       bool
	x           scale
	top, bottom float64
}

func (p panel) draw(name string) {
	left, right, y := p.x.from, p.x.to, p.values()
	note := p.note()
	p.label("", "end", right, p.top-7, note)
	p.label("strong", "start", left, p.top-7, shortened(name, int(right-left)/characterWidth-len(note)-2))
	for _, tick := range p.rowTicks() {
		p.box("grid", p.x.at(tick)-0.5, p.top, p.x.at(tick)+0.5, p.bottom)
	}
	for _, tick := range y.ticks(max(4, int(p.bottom-p.top)/24)) {
		p.box("grid", left, y.at(tick)-0.5, right, y.at(tick)+0.5)
		p.label("", "end", left-6, y.at(tick)+4, tickText(tick))
	}
	for _, b := range p.guide.Bounds {
		p.bound(y, b.Min, p.bottom)
		p.bound(y, b.Max, p.top)
	}
	p.series("logged", y, p.path.Logged[p.column])
	p.series("replayed", y, p.path.Replayed[p.column])
	if p.guide.Target != nil {
		p.series("threshold", y, p.guide.Target)
	}
}

// values is the vertical scale. It leaves out a bound so far away that it would flatten the paths.
func (p panel) values() scale {
	shown := slices.Concat(p.path.Logged[p.column], p.path.Replayed[p.column], p.guide.Target)
	near := scaleOver(shown, 1, 0, 1)
	for _, b := range p.guide.Bounds {
		for _, side := range []*float64{b.Min, b.Max} {
			if side != nil && near.holds(*side) {
				shown = append(shown, *side)
			}
		}
	}
	return scaleOver(shown, 0.08, p.bottom, p.top)
}

// note states the bounds, since some may be out of sight.
func (p panel) note() string {
	var ranges []string
	for _, b := range p.guide.Bounds {
		switch {
		case b.Min == nil:
			ranges = append(ranges, "up to "+tickText(*b.Max))
		case b.Max == nil:
			ranges = append(ranges, "from "+tickText(*b.Min))
		default:
			ranges = append(ranges, tickText(*b.Min)+" to "+tickText(*b.Max))
		}
	}
	kind, bounds := "action", ", limits "
	if p.state {
		kind, bounds = "state", ", range "
	}
	if len(ranges) == 0 {
		return kind
	}
	return shortened(kind+bounds+strings.Join(ranges, " and "), 40)
}

// bound shades a state's panel from the bound to an edge, and rules an action's.
func (p panel) bound(y scale, at *float64, edge float64) {
	switch {
	case at == nil:
	case p.state:
		p.box("outside", p.x.from, min(edge, y.at(*at)), p.x.to, max(edge, y.at(*at)))
	case y.holds(*at):
		p.line("limit", p.x.from, y.at(*at), p.x.to, y.at(*at))
	}
}

// series leaves a gap where a point is not a number.
func (p panel) series(class string, y scale, values []float64) {
	var points []float64
	for i, v := range values {
		if !math.IsNaN(v) {
			points = append(points, p.x.at(float64(p.path.Rows[i])), y.at(v))
		}
		if len(points) > 0 && (math.IsNaN(v) || i == len(values)-1) {
			p.line(class, points...)
			points = nil
		}
	}
}

func (p panel) rowTicks() []float64 {
	return p.x.ticks(min(int(p.x.to-p.x.from)/70, len(p.path.Rows)-1))
}

func (p panel) rowAxis() {
	p.line("axis", p.x.from, p.bottom, p.x.to, p.bottom)
	for _, tick := range p.rowTicks() {
		p.line("axis", p.x.at(tick), p.bottom, p.x.at(tick), p.bottom+4)
		p.label("", "middle", p.x.at(tick), p.bottom+18, tickText(tick))
	}
	p.label("strong", "middle", (p.x.from+p.x.to)/2, p.bottom+38, "step of the log")
}

func shortened(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:max(1, most-1)]) + "…"
}
