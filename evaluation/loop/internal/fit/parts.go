package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// TestSlopes is Chow's test of whether some parts of a log differ in more than their constants. The first input is the constant.
func TestSlopes(parts []linalg.Matrix, inputs, outputs []int) Test {
	var apart Residuals
	var within linalg.Matrix
	count := 0.0
	for _, gram := range parts {
		if gram.At(0, 0) < float64(2*len(inputs)) {
			continue
		}
		sum := gram.RawRowView(0)
		own, centred := ResidualsOf(gram, inputs, outputs), linalg.Plus(gram, -1/sum[0], linalg.Outer(sum, sum))
		centred.Set(0, 0, sum[0])
		if count++; count == 1 {
			apart, within = own, centred
		} else {
			apart, within = apart.pooledWith(own), linalg.Plus(within, 1, centred)
		}
	}
	if count < 2 {
		return Test{}
	}
	together := ResidualsOf(within, inputs, outputs)
	together.rank += count - 1
	return together.Against(apart)
}

// Odd says of each part whether its slopes differ from the rest's, allowing for the number of parts.
func Odd(whole linalg.Matrix, parts []linalg.Matrix, inputs, outputs []int) (odd []bool) {
	for _, gram := range parts {
		odd = append(odd, TestSlopes([]linalg.Matrix{gram, linalg.Plus(whole, -1, gram)}, inputs, outputs).PValue()*float64(len(parts)) < CheckLevel)
	}
	return odd
}

// Shrink draws each part's coefficients toward the whole's, as far as their spread is chance (empirical Bayes). It does so
// by adding to the part's sums. A part that differs beyond all chance is left as it is, since one
// odd part among many makes little spread. It returns how far each part's slopes then lie from the whole's, in standard errors.
func Shrink(whole linalg.Matrix, parts []linalg.Matrix, inputs, outputs []int) (distances []float64) {
	pooled, _ := model.Regress(whole, inputs, outputs)
	floor := linalg.Scaled(100*linalg.Dependence, linalg.Identity(len(outputs)))
	precision := linalg.Factorise(linalg.Plus(pooled.Noise, 1, floor)).Inverse()
	apart := func(gram linalg.Matrix) linalg.Matrix {
		own, _ := model.Regress(gram, inputs, outputs)
		return linalg.Plus(own.Coefficients, -1, pooled.Coefficients)
	}
	// The spread of each input's coefficients is the DerSimonian-Laird estimate, in units of the noise.
	excess, weights := make([]float64, len(inputs)), make([]float64, len(inputs))
	for _, gram := range parts {
		errors, squares := linalg.Factorise(linalg.Pick(gram, inputs, inputs)).Inverse(), linalg.Sandwich(linalg.Transpose(apart(gram)), precision)
		for i := range inputs {
			if variance := errors.At(i, i); variance > 0 {
				excess[i], weights[i] = excess[i]+squares.At(i, i)/variance-float64(len(outputs)), weights[i]+1/variance
			}
		}
	}
	odd := Odd(whole, parts, inputs, outputs)
	for g, gram := range parts {
		for i := 1; i < len(inputs) && !odd[g]; i++ {
			// An input's coefficients may differ in one output alone, so the excess is not shared out among them.
			row := make([]float64, linalg.Rows(gram))
			row[inputs[i]] = 1
			for j, at := range outputs {
				row[at] = pooled.Coefficients.At(j, i)
			}
			floats.AddScaled(linalg.Data(gram), weights[i]/max(1, excess[i]), linalg.Data(linalg.Outer(row, row)))
		}
		sum := linalg.Gather(gram.RawRowView(0), inputs)
		centred := linalg.Plus(linalg.Pick(gram, inputs, inputs), -1/sum[0], linalg.Outer(sum, sum))
		distances = append(distances, math.Sqrt(linalg.TraceOf(precision, linalg.Sandwich(apart(gram), centred))))
	}
	return distances
}

// A Dispersion is how much a regression's scores vary from one stretch of time to the next, over what independent rows
// would give. It is more where units share shocks. Neighbours are compared, so a slow change does not count.
type Dispersion struct {
	inputs, outputs []int
	fitted          model.LinearGaussian
	factor          linalg.Cholesky
	// calm has, for each output, the map that takes its whitened scores to unit variance.
	calm []linalg.Matrix
	// Noise is the dispersion of the squared residuals, over a Gaussian's.
	Noise float64
}

// chanceDispersion is the dispersion that a few hundred stretches show by chance.
const chanceDispersion = 2

// DispersionOf reads the stretches of a timeline.
func DispersionOf(suffixes sums.Suffixes, inputs, outputs []int) *Dispersion {
	whole := suffixes.Gram(suffixes.Longest())
	d := &Dispersion{inputs: inputs, outputs: outputs, factor: linalg.Factorise(linalg.Pick(whole, inputs, inputs)), Noise: 1}
	d.fitted, _ = model.Regress(whole, inputs, outputs)
	// Each output has its own sums over pairs of neighbours.
	type neighbours struct {
		spread                              linalg.Matrix
		last                                []float64
		lastShare, lastSquare, noise, pairs float64
	}
	byOutput, shorter := make([]neighbours, len(outputs)), suffixes.Gram(0)
	for output := range byOutput {
		byOutput[output].spread = linalg.Zeros(len(inputs), len(inputs))
	}
	for i := range suffixes.Longest() {
		longer := suffixes.Gram(i + 1)
		gram := linalg.Plus(longer, -1, shorter)
		shorter = longer
		for output := range byOutput {
			n, share, variance := &byOutput[output], gram.At(0, 0)/whole.At(0, 0), d.fitted.Noise.At(output, output)
			if gram.At(0, 0) < 1 || !(variance > 0) {
				continue
			}
			scores, square := d.scores(gram, output)
			floats.Scale(1/share, scores)
			if square /= gram.At(0, 0) * variance; n.last != nil {
				weight := 1 / (1/share + 1/n.lastShare)
				linalg.AddOuter(n.spread, weight, linalg.Minus(scores, n.last))
				n.noise, n.pairs = n.noise+weight*whole.At(0, 0)*(square-n.lastSquare)*(square-n.lastSquare)/2, n.pairs+1
			}
			n.last, n.lastShare, n.lastSquare = scores, share, square
		}
	}
	for _, n := range byOutput {
		d.calm, d.Noise = append(d.calm, calming(linalg.Scaled(1/max(1, n.pairs), n.spread))), max(d.Noise, n.noise/max(1, n.pairs))
	}
	return d
}

// scores is the products of some rows' residuals with their whitened inputs, and the sum of the residuals' squares.
func (d *Dispersion) scores(gram linalg.Matrix, output int) (scores []float64, square float64) {
	residual := make([]float64, linalg.Rows(gram))
	for i, at := range d.inputs {
		residual[at] = -d.fitted.Coefficients.At(output, i)
	}
	residual[d.outputs[output]] = 1
	products := linalg.Apply(gram, residual)
	scores = linalg.Data(d.factor.Whitened(mat.NewDense(len(d.inputs), 1, linalg.Gather(products, d.inputs))))
	floats.Scale(1/math.Sqrt(d.fitted.Noise.At(output, output)), scores)
	return scores, floats.Dot(products, residual)
}

// calming shrinks the directions in which scores vary more than by chance.
func calming(spread linalg.Matrix) linalg.Matrix {
	size := linalg.Rows(spread)
	var eigen mat.EigenSym
	if !linalg.AllFinite(linalg.Data(spread)) || !eigen.Factorize(mat.NewSymDense(size, linalg.Data(spread)), true) {
		return linalg.Identity(size)
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	calm := linalg.Transpose(&vectors)
	for i, value := range eigen.Values(nil) {
		if value > chanceDispersion {
			floats.Scale(1/math.Sqrt(value), calm.RawRowView(i))
		}
	}
	return calm
}

// Discounted is the test of a part's coefficients against the rest's, without what the dispersion adds to it.
func (d *Dispersion) Discounted(t Test, part linalg.Matrix) Test {
	nominal, calmed := 0.0, 0.0
	for output, calm := range d.calm {
		if d.fitted.Noise.At(output, output) > 0 {
			scores, _ := d.scores(part, output)
			small := linalg.Apply(calm, scores)
			nominal, calmed = nominal+floats.Dot(scores, scores), calmed+floats.Dot(small, small)
		}
	}
	if nominal > 0 {
		t.Statistic *= calmed / nominal
	}
	return t
}
