package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A chart is shapes in pixels, which the page's template writes as SVG. Classes are the style sheet's.
type chart struct {
	Title, Caption string
	Width, Height  float64
	Boxes          []box
	Paths          []path
	Dots           []dot
	Labels         []label
}

type box struct {
	Class               string
	X, Y, Width, Height float64
}

type path struct{ Class, Points string }

type dot struct {
	Class        string
	X, Y, Radius float64
}

type label struct {
	Class, Anchor string
	X, Y          float64
	Text          string
}

func (c *chart) box(class string, left, top, right, bottom float64) {
	c.Boxes = append(c.Boxes, box{class, left, top, right - left, bottom - top})
}

// line joins points, given as x, y, x, y and so on.
func (c *chart) line(class string, coordinates ...float64) {
	var points strings.Builder
	for _, coordinate := range coordinates {
		fmt.Fprintf(&points, "%.1f ", coordinate)
	}
	c.Paths = append(c.Paths, path{class, points.String()})
}

func (c *chart) label(class, anchor string, x, y float64, text string) {
	c.Labels = append(c.Labels, label{class, anchor, x, y, text})
}

// The size of a chart with two axes, and the edges of its plotting area.
const (
	plotWidth, plotHeight                    = 420, 290
	plotLeft, plotRight, plotTop, plotBottom = 52, 404, 26, 246
)

// plot starts a chart with two named axes.
func plot(xName, yName string) *chart {
	c := &chart{Width: plotWidth, Height: plotHeight}
	c.line("axis", plotLeft, plotBottom, plotRight, plotBottom)
	c.label("strong", "middle", (plotLeft+plotRight)/2, plotHeight-6, xName)
	c.label("strong", "start", 0, 12, yName)
	return c
}

func (c *chart) xTick(at, value float64) {
	c.line("axis", at, plotBottom, at, plotBottom+4)
	c.label("", "middle", at, plotBottom+18, tickText(value))
}

func (c *chart) yTick(at, value float64) {
	c.box("grid", plotLeft, at-0.5, plotRight, at+0.5)
	c.label("", "end", plotLeft-6, at+4, tickText(value))
}

func tickText(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }

// A scale maps the numbers from least to most onto the pixels from one place to another.
type scale struct{ least, most, from, to float64 }

// scaleOver covers the finite values, with a margin on each side as a share of their range.
func scaleOver(values []float64, margin, from, to float64) scale {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			least, most = min(least, v), max(most, v)
		}
	}
	room := margin * (most - least)
	if least == most {
		room = max(1, math.Abs(most))
	}
	return scale{least - room, most + room, from, to}
}

func (s scale) holds(value float64) bool { return s.least <= value && value <= s.most }

// at puts what lies outside the scale at its edge.
func (s scale) at(value float64) float64 {
	share := (value - s.least) / (s.most - s.least)
	if math.IsNaN(share) {
		share = 0
	}
	return s.from + (s.to-s.from)*min(1, max(0, share))
}

// ticks are at most so many round numbers on the scale, and one more.
func (s scale) ticks(most int) (ticks []float64) {
	rough := (s.most - s.least) / float64(most)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= rough {
			step *= factor
			break
		}
	}
	for i := range most + 1 {
		if tick := (math.Ceil(s.least/step) + float64(i)) * step; tick <= s.most {
			ticks = append(ticks, tick)
		}
	}
	return ticks
}
