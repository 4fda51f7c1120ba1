package estimator

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A variance reads the standard error of a sum from the episodes' influences on it. An influence
// is a weighted sum of an episode's terms, whose weights need not be known until all are summed.
type variance interface {
	// table numbers the table that an episode starting at the tick is summed in.
	table(tick int64) int
	sum(scratch *linalg.Scratch, l *block, terms linalg.Columns)
	// standardError is NaN if the terms cancel too far for their sums to give it.
	standardError(sums evaluation.Sums, weights []float64) (standardError, freedom float64)
}

// newVariance takes episodes as independent unless they are one unit's.
func newVariance(summary *sums.Summary, horizon int) variance {
	episodes := float64(summary.Episodes)
	if summary.Episodic && summary.Units == 0 {
		return deltaMethod{episodes}
	}
	return cosineSeries{
		cosines: min(mostCosines, int(0.4*math.Cbrt(episodes*episodes))), first: summary.FirstStart, window: float64(horizon),
		length: float64(summary.LastStart-summary.FirstStart) + float64(horizon),
	}
}

// A deltaMethod is the delta method.
type deltaMethod struct{ episodes float64 }

// leastUncancelled is the least share of its terms' squares that a sum of squares may be left with.
const leastUncancelled = 1e-5

func (deltaMethod) table(int64) int { return firstVarianceTable }

func (deltaMethod) sum(_ *linalg.Scratch, l *block, terms linalg.Columns) {
	terms.Gram(l.sums.Table(l.table, linalg.Packed(terms.Variables())))
}

func (s deltaMethod) standardError(sums evaluation.Sums, weights []float64) (standardError, freedom float64) {
	gram, size := linalg.Unpack(sums.Table(firstVarianceTable, linalg.Packed(len(weights))), linalg.Span(0, len(weights))), 0.0
	for i, weight := range weights {
		size += weight * weight * gram.At(i, i)
	}
	if squares := linalg.Quadratic(gram, weights); squares >= leastUncancelled*size {
		return math.Sqrt(squares * s.episodes / (s.episodes - 1)), math.Inf(1)
	}
	return math.NaN(), math.Inf(1)
}

const (
	// mostCosines bounds the work. Student's t is normal long before.
	mostCosines = 256
	// powers is the length of a cosine's Taylor series. Within π/2, the rest is below 4e-15.
	powers = 20
)

// A cosineSeries projects the influences of one unit's windows on slow cosines of their
// place in time. Each squared projection estimates the variance of their sum, however
// neighbouring windows depend on each other.
//
// Time is cut into as many cells as there are cosines, so that none turns by more than π/2 from a cell's
// middle. A cell sums its terms times the powers of their distance from there, and those give every projection.
type cosineSeries struct {
	cosines        int
	first          int64
	window, length float64
}

// place is the middle of a window, in cells.
func (s cosineSeries) place(tick int64) float64 {
	return (float64(tick-s.first) + s.window/2) / s.length * float64(s.cosines)
}

func (s cosineSeries) table(tick int64) int {
	return firstVarianceTable + min(max(int(s.place(tick)), 0), s.cosines-1)
}

func (s cosineSeries) sum(scratch *linalg.Scratch, l *block, terms linalg.Columns) {
	table, count := l.sums.Table(l.table, powers*terms.Variables()), terms.Variables()
	distances, power := scratch.Columns(1, terms.Rows).Values, scratch.Columns(1, terms.Rows).Values
	for i, start := range l.places {
		distances[i], power[i] = s.place(start.tick)-float64(l.table-firstVarianceTable)-0.5, 1
	}
	for p := range powers {
		terms.Dots(table[p*count:], power)
		vek.Mul_Inplace(power, distances)
	}
}

func (s cosineSeries) standardError(sums evaluation.Sums, weights []float64) (standardError, freedom float64) {
	projections := make([]float64, s.cosines)
	for cell := range s.cosines {
		table := sums.At(firstVarianceTable + cell)
		if len(table) == 0 {
			continue
		}
		series, factorial := linalg.Apply(mat.NewDense(powers, len(weights), table), weights), 1.0
		for p := range series {
			series[p], factorial = series[p]/factorial, factorial*float64(p+1)
		}
		for j := range projections {
			// Σ influence e^(i rate distance) is even + i odd.
			rate, even, odd := math.Pi*float64(j+1)/float64(s.cosines), 0.0, 0.0
			for p := powers - 2; p >= 0; p -= 2 {
				even, odd = series[p]-rate*rate*even, series[p+1]-rate*rate*odd
			}
			sin, cos := math.Sincos(rate * (float64(cell) + 0.5))
			projections[j] += math.Sqrt2 * (cos*even - sin*rate*odd)
		}
	}
	freedom = float64(s.cosines)
	return math.Sqrt(floats.Dot(projections, projections) / freedom), freedom
}
