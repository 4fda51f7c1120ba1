package check

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	// LoggerLevel is the logger check's false alarm rate, and loggerPower the power that
	// Detectable is stated at.
	LoggerLevel, loggerPower = 0.01, 0.8
	signFlips                = 1999
	// tie is the relative distance within which two statistics are equal.
	tie = 1e-9
)

// A LoggerResult has the fields of loop.LoggerCheck, which describes them.
type LoggerResult struct {
	Action, Column    string
	Statistic, PValue float64
	Detectable        float64
	Rows              int
}

// Logger is the generalised covariance measure of Shah and Peters. It regresses each
// action, and each other column, on the state's monomials to degree 2, and asks whether the
// residuals of any pair go together. Their products are summed within stretches of time, so
// that units may share shocks.
//
// The last observed columns are so many dithers, which the logger is meant to read.
// It takes two passes and decides nothing, so it reads only the log's head, which is in memory.
func Logger(ctx context.Context, source sums.Source, seen model.Layout, dithers int) (*LoggerResult, error) {
	source, l := source.HeadOnly(), source.Layout
	columns := sums.View{Stored: l, Seen: seen}.Columns()
	others := slices.Clone(source.Columns[seen.Observed() : l.Observed()-dithers])
	for i, name := range others {
		others[i] = fmt.Sprintf("%q", name)
	}
	for _, column := range columns {
		others = append(others, fmt.Sprintf("the previous %q", source.Columns[column]))
	}
	features := linalg.Packed(1 + seen.Observed())
	terms := features + l.Actions + len(others)
	// Of the stored (x', y), the monomials are of (1, x), and the rest is u, the context and the seen row before.
	present, before := l.Observed(), l.Observed()+l.At(1, 0)
	rest := slices.Concat(linalg.Span(present+1+l.Observed(), before), linalg.Span(present+1+seen.Observed(), present+1+l.Observed()-dithers))
	for _, column := range columns {
		rest = append(rest, before+column)
	}
	// eachChunk shows the rows that follow another as (monomials, actions, others).
	eachChunk := func(visit func(c *sums.Chunk, ticks []int64, terms linalg.Columns)) error {
		return source.EachPair(ctx, func(c *sums.Chunk, rows []int, ticks []int64) {
			all := c.Columns(terms, len(rows))
			c.Variables(rows, linalg.Span(present, present+1+seen.Observed())).Products(all)
			for i, at := range rest {
				c.Read(all.At(features+i), rows, at)
			}
			visit(c, ticks, all)
		})
	}

	tables, part := make([]float64, linalg.Packed(terms)), make([]float64, linalg.Packed(terms))
	if err := eachChunk(func(_ *sums.Chunk, _ []int64, terms linalg.Columns) {
		terms.Gram(part)
		floats.Add(tables, part)
	}); err != nil {
		return nil, err
	}
	gram := linalg.Unpack(tables, linalg.Span(0, terms))
	if gram.At(0, 0) < float64(model.RowsPerCoefficient*features) {
		return nil, nil
	}
	fit, _ := model.Regress(gram, linalg.Span(0, features), linalg.Span(features, terms))

	stretches, products := evaluation.Groups{Limit: sums.MostGroups}, make([]float64, l.Actions*len(others))
	source.Reserve(&stretches)
	drawn := linalg.Span(features, terms)
	if err := eachChunk(func(c *sums.Chunk, ticks []int64, terms linalg.Columns) {
		residuals := fit.Misses(c.Scratch, drawn, terms)
		for from, to := 0, 0; from < len(ticks); from = to {
			for to < len(ticks) && stretches.Together(ticks[from], ticks[to]) {
				to++
			}
			for action := range l.Actions {
				for i := range others {
					products[action*len(others)+i] = floats.Dot(residuals.At(action)[from:to], residuals.At(l.Actions + i)[from:to])
				}
			}
			stretches.Add(ticks[from], evaluation.Sums{products, {float64(to - from)}})
		}
	}); err != nil {
		return nil, err
	}

	var pairs []residualPair
	list := stretches.List()
	for at := range products {
		action, other := at/len(others), l.Actions+at%len(others)
		// A column that the state determines has no residual to test.
		if left := fit.Noise.At(other, other); left > linalg.Straying*gram.At(features+other, features+other)/gram.At(0, 0) {
			pair := residualPairOf(list, at, gram.At(0, 0)*math.Sqrt(left*fit.Noise.At(action, action)))
			pair.action, pair.column = source.Columns[l.Observed()+action], others[at%len(others)]
			pairs = append(pairs, pair)
		}
	}
	return flipSigns(pairs, int(gram.At(0, 0))), nil
}

// A residualPair is an action and another column.
type residualPair struct {
	action, column string
	// scores are each stretch's sum of residual products, scaled to unit length together.
	scores []float64
	// standardError is that of the pair's partial correlation.
	standardError float64
}

// residualPairOf reads a pair out of the stretches. Size is what its products would sum to
// at a correlation of 1.
func residualPairOf(stretches []evaluation.Sums, at int, size float64) residualPair {
	var scores, counts []float64
	for _, stretch := range stretches {
		scores, counts = append(scores, stretch[0][at]), append(counts, stretch[1][0])
	}
	floats.Scale(floats.Sum(scores)/floats.Sum(counts), counts)
	pair := residualPair{scores: scores, standardError: floats.Distance(scores, counts, 2) / size}
	floats.Scale(1/max(floats.Norm(scores, 2), math.SmallestNonzeroFloat64), scores)
	return pair
}

// flipSigns sets the largest pair against its values under random signs of the stretches.
func flipSigns(pairs []residualPair, rows int) *LoggerResult {
	if len(pairs) == 0 {
		return nil
	}
	check := &LoggerResult{Rows: rows, Statistic: -1}
	for _, pair := range pairs {
		if statistic := math.Abs(floats.Sum(pair.scores)); statistic > check.Statistic {
			check.Action, check.Column, check.Statistic = pair.action, pair.column, statistic
		}
	}
	random, signs := rand.NewPCG(1, 2), make([]float64, len(pairs[0].scores))
	flipped, reached := make([]float64, signFlips), 0
	for flip := range flipped {
		var bits uint64
		for i := range signs {
			if i%64 == 0 {
				bits = random.Uint64()
			}
			signs[i], bits = float64(bits&1)*2-1, bits>>1
		}
		for _, pair := range pairs {
			flipped[flip] = max(flipped[flip], math.Abs(floats.Dot(signs, pair.scores)))
		}
		if flipped[flip] >= check.Statistic*(1-tie) {
			reached++
		}
	}
	check.PValue = float64(1+reached) / (1 + signFlips)

	// A score s over k stretches is a t statistic of s √((k − 1) / (k − s²)).
	slices.Sort(flipped)
	critical, k := flipped[int((1-LoggerLevel)*(signFlips+1))-1], float64(len(signs))
	needed := critical*math.Sqrt((k-1)/max(0, k-critical*critical)) + distuv.UnitNormal.Quantile(loggerPower)
	for _, pair := range pairs {
		check.Detectable = max(check.Detectable, needed*pair.standardError)
	}
	if !(check.Detectable < 1) {
		check.Detectable = 1
	}
	return check
}
