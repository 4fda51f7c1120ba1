package loop

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
)

const (
	// loggerLevel is the logger check's false alarm rate, and loggerPower the power that
	// Detectable is stated at.
	loggerLevel, loggerPower = 0.01, 0.8
	signFlips                = 1999
)

// checkLogger is the generalised covariance measure of Shah and Peters. It regresses each
// action, and each other column, on the state's monomials to degree 2, and asks whether the
// residuals of any pair go together. Their products are summed within stretches of time, so
// that units may share shocks.
//
// It takes two passes and decides nothing, so it reads only the log's head, which is in memory.
func (s *study) checkLogger(ctx context.Context) (*LoggerCheck, error) {
	source, l := s.source.headOnly(), s.source.layout
	others := slices.Clone(s.problem.Context)
	for i, name := range others {
		others[i] = fmt.Sprintf("%q", name)
	}
	for _, column := range s.view().columns() {
		others = append(others, fmt.Sprintf("the previous %q", source.columns[column]))
	}
	features := packed(1 + s.observed())
	terms := features + l.actions + len(others)
	// Of the stored (x', y), the monomials are of (1, x), and the rest is u, the context and the seen row before.
	present, before := l.observed(), l.observed()+l.at(1, 0)
	rest := slices.Concat(span(present+1+l.observed(), before), span(present+1+s.observed(), present+1+l.observed()))
	for _, column := range s.view().columns() {
		rest = append(rest, before+column)
	}
	// eachChunk shows the rows that follow another as (monomials, actions, others).
	eachChunk := func(visit func(c *chunk, ticks []int64, terms sheet)) error {
		return source.eachPair(ctx, func(c *chunk, rows []int, ticks []int64) {
			all := c.sheet(terms, len(rows))
			c.variables(rows, span(present, present+1+s.observed())).products(all)
			for i, at := range rest {
				c.read(all.at(features+i), rows, at)
			}
			visit(c, ticks, all)
		})
	}

	sums, part := make([]float64, packed(terms)), make([]float64, packed(terms))
	if err := eachChunk(func(_ *chunk, _ []int64, terms sheet) {
		terms.gram(part)
		floats.Add(sums, part)
	}); err != nil {
		return nil, err
	}
	gram := unpack(sums, span(0, terms))
	if gram.At(0, 0) < float64(rowsPerCoefficient*features) {
		return nil, nil
	}
	fit, _ := regress(gram, span(0, features), span(features, terms))

	stretches, products := evaluation.Groups{Limit: mostGroups}, make([]float64, l.actions*len(others))
	source.reserve(&stretches)
	drawn := span(features, terms)
	if err := eachChunk(func(c *chunk, ticks []int64, terms sheet) {
		residuals := c.misses(fit, drawn, terms).list()
		for from, to := 0, 0; from < len(ticks); from = to {
			for to < len(ticks) && stretches.Together(ticks[from], ticks[to]) {
				to++
			}
			for action, own := range residuals[:l.actions] {
				for i, other := range residuals[l.actions:] {
					products[action*len(others)+i] = floats.Dot(own[from:to], other[from:to])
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
		action, other := at/len(others), l.actions+at%len(others)
		// A column that the state determines has no residual to test.
		if left := fit.noise.At(other, other); left > straying*gram.At(features+other, features+other)/gram.At(0, 0) {
			pair := residualPairOf(list, at, gram.At(0, 0)*math.Sqrt(left*fit.noise.At(action, action)))
			pair.action, pair.column = s.problem.Actions[action], others[at%len(others)]
			pairs = append(pairs, pair)
		}
	}
	return flipSigns(pairs, int(gram.At(0, 0))), nil
}

// eachPair shows, a chunk at a time, the rows that have an action and follow another row, with their ticks.
func (s source) eachPair(ctx context.Context, visit func(c *chunk, rows []int, ticks []int64)) error {
	c := newChunk(s.layout)
	c.scratch = borrowScratch()
	defer c.giveBack()
	var rows []int
	var ticks []int64
	flush := func() {
		if len(rows) > 0 {
			visit(c, rows, ticks)
			c.release(0)
		}
		rows, ticks = rows[:0], ticks[:0]
		c.follow(c)
	}
	err := s.each(ctx, func(r *row) {
		if c.full() {
			flush()
		}
		if c.push(r.values); r.depth > 0 && r.acted {
			rows, ticks = append(rows, c.rows-1), append(ticks, r.tick)
		}
	})
	flush()
	return err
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
func flipSigns(pairs []residualPair, rows int) *LoggerCheck {
	if len(pairs) == 0 {
		return nil
	}
	check := &LoggerCheck{Rows: rows, Statistic: -1}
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
		if flipped[flip] >= check.Statistic*(1-rounding) {
			reached++
		}
	}
	check.PValue = float64(1+reached) / (1 + signFlips)

	// A score s over k stretches is a t statistic of s √((k − 1) / (k − s²)).
	slices.Sort(flipped)
	critical, k := flipped[int((1-loggerLevel)*(signFlips+1))-1], float64(len(signs))
	needed := critical*math.Sqrt((k-1)/max(0, k-critical*critical)) + distuv.UnitNormal.Quantile(loggerPower)
	for _, pair := range pairs {
		check.Detectable = max(check.Detectable, needed*pair.standardError)
	}
	if !(check.Detectable < 1) {
		check.Detectable = 1
	}
	return check
}
