package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// CheckLevel is the chance that a check's test rejects a true assumption.
const CheckLevel = 0.001

// A Test is a statistic that is chi-square while an assumption holds.
type Test struct{ Statistic, freedom float64 }

// ChiSquared is the test of a statistic with so many degrees of freedom.
func ChiSquared(statistic float64, freedom int) Test { return Test{statistic, float64(freedom)} }

// Over is the test with its statistic divided by a factor.
func (t Test) Over(factor float64) Test { return Test{t.Statistic / factor, t.freedom} }

// PerFreedom is the statistic over its mean while the assumption holds, or 0 if it tests nothing.
func (t Test) PerFreedom() float64 {
	if !(t.freedom > 0 && t.Statistic > 0) {
		return 0
	}
	return t.Statistic / t.freedom
}

// PValue is the chance of a statistic as large while the assumption holds.
func (t Test) PValue() float64 {
	if !(t.freedom > 0 && t.Statistic > 0) {
		return 1
	}
	if math.IsInf(t.Statistic, 1) {
		return 0
	}
	return distuv.ChiSquared{K: t.freedom}.Survival(t.Statistic)
}

// Rejects reports whether the test fails at CheckLevel.
func (t Test) Rejects() bool { return t.PValue() < CheckLevel }

// Strength is the test as a normal score (Wilson and Hilferty), which still orders tests
// whose p-values round to 0.
func (t Test) Strength() float64 {
	if !(t.freedom > 0 && t.Statistic > 0) {
		return math.Inf(-1)
	}
	variance := 2 / (9 * t.freedom)
	return (math.Cbrt(t.Statistic/t.freedom) - 1 + variance) / math.Sqrt(variance)
}

// Residuals is what a regression leaves unexplained.
type Residuals struct {
	// squares sums the residuals' products.
	squares       linalg.Matrix
	rank, freedom float64
}

// ResidualsOf regresses outputs on inputs. An output that is explained exactly keeps a trace
// of its size, so that rounding is never taken for evidence.
func ResidualsOf(gram linalg.Matrix, inputs, outputs []int) Residuals {
	r, idle := model.Regress(gram, inputs, outputs)
	m := Residuals{rank: float64(len(inputs) - len(idle))}
	m.freedom = max(1, gram.At(0, 0)-m.rank)
	m.squares = linalg.Scaled(m.freedom, r.Noise)
	for i, at := range outputs {
		m.squares.Set(i, i, m.squares.At(i, i)+100*linalg.Dependence*(gram.At(at, at)+gram.At(0, 0)))
	}
	return m
}

// Against is the likelihood-ratio test of this fit against a richer one.
func (m Residuals) Against(richer Residuals) Test {
	return Test{
		Statistic: richer.freedom * (linalg.Factorise(m.squares).LogDet() - linalg.Factorise(richer.squares).LogDet()),
		freedom:   (richer.rank - m.rank) * float64(linalg.Rows(m.squares)),
	}
}

// pooledWith is the residuals of two fits to different rows, together.
func (m Residuals) pooledWith(other Residuals) Residuals {
	return Residuals{squares: linalg.Plus(m.squares, 1, other.squares), rank: m.rank + other.rank, freedom: m.freedom + other.freedom}
}

func (m Residuals) covariance() linalg.Matrix { return linalg.Scaled(1/m.freedom, m.squares) }

// TestMore asks whether more inputs explain the outputs better.
func TestMore(gram linalg.Matrix, inputs, more, outputs []int) Test {
	return ResidualsOf(gram, inputs, outputs).Against(ResidualsOf(gram, slices.Concat(inputs, more), outputs))
}

// TestSplit asks whether a part of the rows has other coefficients than the rest, and
// whether it has other noise. Noise with heavy tails varies more by chance, by the factor
// tails.
func TestSplit(whole, part linalg.Matrix, inputs, outputs []int, tails float64) (coefficients, noise Test) {
	a, b := ResidualsOf(part, inputs, outputs), ResidualsOf(linalg.Plus(whole, -1, part), inputs, outputs)
	both := a.pooledWith(b)
	pooled := linalg.Factorise(both.covariance())
	ratio := both.freedom*pooled.LogDet() - a.freedom*linalg.Factorise(a.covariance()).LogDet() - b.freedom*linalg.Factorise(b.covariance()).LogDet()
	// The likelihood ratio overreacts to a quiet spell and the score to a loud one.
	score := math.Inf(1)
	if apart, ok := pooled.Whiten(linalg.Plus(a.covariance(), -1, b.covariance())); ok {
		score = a.freedom * b.freedom / both.freedom * floats.Dot(linalg.Data(apart), linalg.Data(apart)) / 2
	}
	return ResidualsOf(whole, inputs, outputs).Against(both), Test{min(ratio, score) / tails, float64(linalg.Packed(len(outputs)))}
}
