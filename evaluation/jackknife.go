package evaluation

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/internal/background"
)

// A Statistic values a plan and its baseline on summed rows. It gives NaN where
// there is no value, as for a loop that is unstable on those rows. It must not
// keep or change the sums.
type Statistic func(Sums) (plan, baseline float64)

const (
	// leastWeight keeps every group in a reweighted fit.
	leastWeight = 0.05
	// coarseGroups is the number of runs of neighbours that the standard error is also read from.
	coarseGroups = 16
)

// A Jackknife gives intervals for a Statistic of groups that are nearly independent.
type Jackknife struct {
	Groups []Sums
	Level  Level
	// Freedom, if positive, caps the degrees of freedom, for a statistic that
	// rests in part on only some of the groups.
	Freedom int
	// Controls has lists of a number for each group. Each list adds up to no more than one of its numbers however long
	// the log, as the changes of something bounded do. So what they explain of the groups' spread is no error of the whole.
	Controls [][]float64
	// Concurrent says that the statistic may be called from two goroutines at once.
	Concurrent bool
}

// both does two pieces of work, at once if the statistic allows it.
func (j Jackknife) both(work func(half int)) {
	var other background.Group
	defer other.Wait()
	if j.Concurrent {
		other.Go(func() { work(0) })
	} else {
		work(0)
	}
	work(1)
}

// Compare leaves out one group at a time. A replicate without a value is not
// dropped: it makes the interval unbounded.
//
// A cost is convex in the fit, so a symmetric interval passes too often. Each
// bound is therefore also sought by evaluating again with the groups reweighted
// along their influences, and the wider of the two is kept.
func (j Jackknife) Compare(ctx context.Context, statistic Statistic) (Comparison, error) {
	total := Total(j.Groups)
	plan, baseline := statistic(total)
	plans, differences := make([]float64, len(j.Groups)), make([]float64, len(j.Groups))
	j.both(func(half int) {
		var rest Sums
		for g := half; g < len(j.Groups) && ctx.Err() == nil; g += 2 {
			rest.Reset()
			rest.Add(1, total)
			rest.Add(-1, j.Groups[g])
			p, b := statistic(rest)
			plans[g], differences[g] = p, p-b
			if math.IsNaN(p - b) {
				break
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Baseline: baseline, Freedom: float64(len(j.Groups) - 1 - len(j.Controls))}
	if j.Freedom > 0 {
		c.Freedom = min(c.Freedom, float64(j.Freedom))
	}
	quantile := j.Level.Quantile(c.Freedom)
	c.Plan, c.PlanError = j.interval(plan, plans, quantile, func(s Sums) float64 {
		p, _ := statistic(s)
		return p
	})
	c.Difference, c.DifferenceError = j.interval(plan-baseline, differences, quantile, func(s Sums) float64 {
		p, b := statistic(s)
		return p - b
	})
	if math.IsNaN(c.DifferenceError) {
		return c.Unbounded(), nil
	}
	return c, nil
}

// interval turns replicates, which it overwrites, into an interval and a standard error.
func (j Jackknife) interval(value float64, replicates []float64, quantile float64, at func(Sums) float64) (Interval, float64) {
	floats.AddConst(-stat.Mean(replicates, nil), replicates)
	influences := j.control(replicates)
	norm, count := math.Sqrt(floats.Dot(replicates, replicates)), float64(len(replicates))
	// Neighbouring groups of a slow system err together, which only their sums show.
	sums := make([]float64, min(len(replicates), coarseGroups))
	for g, replicate := range replicates {
		sums[g*len(sums)/len(replicates)] += replicate
	}
	coarse := float64(len(sums))
	spread := max(norm, math.Sqrt(floats.Dot(sums, sums)*coarse/(coarse-1)*(count-1)/count))
	standardError := spread * math.Sqrt((count-1)/count)
	interval := Around(value, quantile*standardError)
	length := math.Sqrt(floats.Dot(influences, influences))
	if length == 0 || math.IsInf(interval.Upper, 0) {
		return interval, standardError
	}
	var bounds [2]float64
	j.both(func(half int) {
		var tilted Sums
		side := [...]float64{-quantile, quantile}[half]
		for g, group := range j.Groups {
			tilted.Add(max(leastWeight, 1+side*spread/length*influences[g]/length), group)
		}
		bounds[half] = at(tilted)
	})
	return interval.Holding(bounds[0]).Holding(bounds[1]), standardError
}

// control takes out of centred replicates what the controls explain, but for one group's share of it. It scales up the rest
// for the freedom lost, and returns that rest as it was.
func (j Jackknife) control(replicates []float64) (rest []float64) {
	if len(j.Controls) == 0 {
		return replicates
	}
	count, rest := float64(len(replicates)), slices.Clone(replicates)
	var basis [][]float64
	for _, control := range j.Controls {
		direction := slices.Clone(control)
		floats.AddConst(-stat.Mean(direction, nil), direction)
		for _, earlier := range basis {
			floats.AddScaled(direction, -floats.Dot(direction, earlier), earlier)
		}
		if norm := floats.Norm(direction, 2); norm > 1e-9*floats.Norm(control, 2) {
			floats.Scale(1/norm, direction)
			floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
			basis = append(basis, direction)
		}
	}
	floats.Sub(replicates, rest)
	floats.Scale(1/math.Sqrt(count), replicates)
	floats.AddScaled(replicates, math.Sqrt((count-1)/(count-1-float64(len(basis)))), rest)
	return rest
}
