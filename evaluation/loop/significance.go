package loop

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// checkLevel is the chance that a check's test rejects a true assumption.
const checkLevel = 0.001

// A test is a statistic that is chi-square while an assumption holds.
type test struct{ statistic, freedom float64 }

func (t test) pValue() float64 {
	if !(t.freedom > 0 && t.statistic > 0) {
		return 1
	}
	if math.IsInf(t.statistic, 1) {
		return 0
	}
	return distuv.ChiSquared{K: t.freedom}.Survival(t.statistic)
}

func (t test) rejects() bool { return t.pValue() < checkLevel }

// strength is the test as a normal score (Wilson and Hilferty), which still orders tests
// whose p-values round to 0.
func (t test) strength() float64 {
	if !(t.freedom > 0 && t.statistic > 0) {
		return math.Inf(-1)
	}
	variance := 2 / (9 * t.freedom)
	return (math.Cbrt(t.statistic/t.freedom) - 1 + variance) / math.Sqrt(variance)
}

// A misfit is what a regression leaves unexplained.
type misfit struct {
	// squares sums the residuals' products.
	squares       matrix
	rank, freedom float64
}

// misfitOf regresses outputs on inputs. An output that is explained exactly keeps a trace
// of its size, so that rounding is never taken for evidence.
func misfitOf(gram matrix, inputs, outputs []int) misfit {
	r, idle := regress(gram, inputs, outputs)
	m := misfit{rank: float64(len(inputs) - len(idle))}
	m.freedom = max(1, gram.At(0, 0)-m.rank)
	m.squares = scaled(m.freedom, r.noise)
	for i, at := range outputs {
		m.squares.Set(i, i, m.squares.At(i, i)+100*dependence*(gram.At(at, at)+gram.At(0, 0)))
	}
	return m
}

// against is the likelihood-ratio test of this fit against a richer one.
func (m misfit) against(richer misfit) test {
	return test{
		statistic: richer.freedom * (factorise(m.squares).logDet() - factorise(richer.squares).logDet()),
		freedom:   (richer.rank - m.rank) * float64(order(m.squares)),
	}
}

// beside is the misfit of two fits to different rows, together.
func (m misfit) beside(other misfit) misfit {
	return misfit{squares: plus(m.squares, 1, other.squares), rank: m.rank + other.rank, freedom: m.freedom + other.freedom}
}

func (m misfit) covariance() matrix { return scaled(1/m.freedom, m.squares) }

// testMore asks whether more inputs explain the outputs better.
func testMore(gram matrix, inputs, more, outputs []int) test {
	return misfitOf(gram, inputs, outputs).against(misfitOf(gram, slices.Concat(inputs, more), outputs))
}

// testSplit asks whether a part of the rows has other coefficients than the rest, and
// whether it has other noise. Noise with heavy tails varies more by chance, by the factor
// tails.
func testSplit(whole, part matrix, inputs, outputs []int, tails float64) (coefficients, noise test) {
	a, b := misfitOf(part, inputs, outputs), misfitOf(plus(whole, -1, part), inputs, outputs)
	both := a.beside(b)
	pooled := factorise(both.covariance())
	ratio := both.freedom*pooled.logDet() - a.freedom*factorise(a.covariance()).logDet() - b.freedom*factorise(b.covariance()).logDet()
	// The likelihood ratio overreacts to a quiet spell and the score to a loud one.
	score := math.Inf(1)
	if apart, ok := pooled.whiten(plus(a.covariance(), -1, b.covariance())); ok {
		score = a.freedom * b.freedom / both.freedom * floats.Dot(cells(apart), cells(apart)) / 2
	}
	return misfitOf(whole, inputs, outputs).against(both), test{min(ratio, score) / tails, float64(packed(len(outputs)))}
}
