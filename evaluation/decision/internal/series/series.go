// Package series has the statistics of a mean that is known group by group: how much the groups differ and,
// where they are in the order of time, whether the mean changes. It knows nothing of what the mean is of.
package series

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// A Group is the mean of so many observations.
type Group struct{ Size, Mean float64 }

// A Series is some groups. Without a change, the variance of each one's mean is σ² over its size.
type Series []Group

// Pooled is all the groups as one.
func (s Series) Pooled() (all Group) {
	for _, g := range s {
		all.Size, all.Mean = all.Size+g.Size, all.Mean+g.Size*g.Mean
	}
	all.Mean /= all.Size
	return all
}

// ClusteredVariance is the variance of the pooled mean if only whole groups are independent, by the jackknife.
func (s Series) ClusteredVariance() (variance float64) {
	all, count := s.Pooled(), float64(len(s))
	for _, g := range s {
		move := g.Size * (g.Mean - all.Mean) / (all.Size - g.Size)
		variance += move * move
	}
	return variance * (count - 1) / count
}

// Autocorrelation is the correlation of neighbouring groups, or 0 if the groups are all alike.
func (s Series) Autocorrelation() float64 {
	var products, squares, last float64
	mean := s.Pooled().Mean
	for _, g := range s {
		deviation := math.Sqrt(g.Size) * (g.Mean - mean)
		products, squares, last = products+last*deviation, squares+deviation*deviation, deviation
	}
	if squares == 0 {
		return 0
	}
	return products / squares
}

// A line is the least-squares line through a series, in some function of the place in it. A place goes
// from 0 to 1, by the share of the observations that come before.
type line struct {
	// slope is the line's, and t that over its standard error, with two degrees of freedom fewer than groups.
	slope, t float64
	// centre is the function's mean, and slopeError the slope's standard error.
	centre, slopeError float64
}

// fit has a t of 0 where the function or the series does not vary.
func (s Series) fit(of func(place float64) float64) line {
	all, before := s.Pooled(), 0.0
	x, sizes := make([]float64, len(s)), make([]float64, len(s))
	for i, g := range s {
		x[i], sizes[i], before = of((before+g.Size/2)/all.Size), g.Size, before+g.Size
	}
	f := line{centre: stat.Mean(x, sizes)}
	var xx, xy, yy float64
	for i, g := range s {
		dx, dy := x[i]-f.centre, g.Mean-all.Mean
		xx, xy, yy = xx+g.Size*dx*dx, xy+g.Size*dx*dy, yy+g.Size*dy*dy
	}
	const rounding = 1e-12
	if !(xx > rounding && yy > 0) {
		return line{}
	}
	f.slope = xy / xx
	noise, own := max(rounding*yy, yy-f.slope*xy)/float64(len(s)-2), 0.0
	// The groups that decide the slope may be noisier than the rest, as when the logger explores less.
	for i, g := range s {
		dx := x[i] - f.centre
		pull := g.Size * dx * (g.Mean - all.Mean - f.slope*dx)
		own += pull * pull
	}
	f.t, f.slopeError = f.slope/math.Sqrt(noise/xx), math.Sqrt(max(noise/xx, own/xx/xx))
	return f
}

// A Shift is how far the mean at some place lies from the pooled one, with a standard error.
type Shift struct{ Value, Error float64 }

// at is the shift where the function has a value.
func (f line) at(x float64) Shift {
	return Shift{f.slope * (x - f.centre), f.slopeError * math.Abs(x-f.centre)}
}

// step fits one mean to the last share of a series, and another to the rest.
func (s Series) step(share float64) line {
	return s.fit(func(place float64) float64 { return math.Floor(place + share) })
}

// A Change is the clearest sign that a series' mean does not stay the same.
type Change struct {
	// T is the largest in size among those of a straight line, and of steps before the last ½, ¼, ⅛ and 1/16.
	T float64
	// Share is the last part that differs most clearly from the rest. Before and After are the shifts of the two.
	Share         float64
	Before, After float64
	// Trend has the straight line's shifts at the start and at the end. Parts has those of the first half of all,
	// of that last part, and of its later half.
	Trend, Parts []Shift
}

// FewestGroups is the fewest in which a change can be sought.
const FewestGroups = 8

// Change reads a series that is in the order of time.
func (s Series) Change() Change {
	c, best := Change{Share: 0.5}, line{}
	for share := 0.5; share >= 1.0/16; share /= 2 {
		if f := s.step(share); math.Abs(f.t) > math.Abs(best.t) {
			c.Share, best = share, f
		}
	}
	trend := s.fit(func(place float64) float64 { return place })
	c.T, c.Before, c.After = max(math.Abs(best.t), math.Abs(trend.t)), best.at(0).Value, best.at(1).Value
	c.Trend, c.Parts = []Shift{trend.at(0), trend.at(1)}, []Shift{s.step(0.5).at(0), best.at(1), s.step(c.Share / 2).at(1)}
	return c
}

// stepAt fits one mean to the groups from one on, and another to those before.
func (s Series) stepAt(group int) line { return s.step(s.ShareFrom(group)) }

// ShareFrom is the share of the observations that are in the groups from one on.
func (s Series) ShareFrom(group int) float64 { return s[group:].Pooled().Size / s.Pooled().Size }

// ShiftFrom is the shift of the groups from one on.
func (s Series) ShiftFrom(group int) Shift { return s.stepAt(group).at(1) }

// LastStep is the first group after the last step whose t and height are both larger than those given, or 0 if there is
// none. It takes the clearest step, and looks again in what follows that.
func (s Series) LastStep(t, height float64) int {
	if len(s) < FewestGroups {
		return 0
	}
	first, clearest := 0, t
	for group := 1; group < len(s); group++ {
		if f := s.stepAt(group); math.Abs(f.t) > clearest && math.Abs(f.slope) > height {
			first, clearest = group, math.Abs(f.t)
		}
	}
	if first == 0 {
		return 0
	}
	return first + s[first:].LastStep(t, height)
}
