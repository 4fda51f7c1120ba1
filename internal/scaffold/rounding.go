package scaffold

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/loop"
)

const (
	// slack is the share of a value's noise by which rounding one number may move that value.
	slack = 1e-3
	// allDigits is enough for any float64.
	allDigits = 17
)

// roundDraft takes the largest magnitudes in the log of the observed columns and of the actions.
func roundDraft(d loop.Draft, observed, actions []float64) loop.Draft {
	dither := d.Logger.Covariance
	for _, p := range []*loop.Policy{&d.Logger, &d.Plan} {
		p.Gain, p.Offset = roundGain(p.Gain, observed, dither), roundOffset(p.Offset, dither)
		p.Covariance = roundCovariance(p.Covariance)
	}
	if p := d.Plant; p != nil {
		d.Plant = &loop.Plant{
			A: roundGain(p.A, observed, p.Noise), B: roundGain(p.B, actions, p.Noise),
			Offset: roundOffset(p.Offset, p.Noise), Noise: roundCovariance(p.Noise),
		}
	}
	for i, row := range d.Cost.Q {
		if weight := row[i]; weight > 0 {
			row[i], d.Cost.Target[i] = toDigits(weight, 3), within(d.Cost.Target[i], slack/math.Sqrt(weight))
		}
	}
	return d
}

// roundLimit takes the action's largest magnitude, and removes what scaling it has left in the last digits.
func roundLimit(l loop.Limit, size float64) loop.Limit {
	for _, side := range []*float64{l.Min, l.Max} {
		if side != nil && math.Abs(*side) <= 1e-12*size {
			*side = 0
		} else if side != nil {
			*side = within(*side, 1e-12*size)
		}
	}
	// The least move that was logged is somewhat above the dead band, and must itself get through.
	l.Step, l.Deadband, l.Rate = within(l.Step, 1e-9*size), within(0.99*l.Deadband, 0.011*l.Deadband), within(l.Rate, slack*l.Rate)
	return l
}

// roundGain keeps more digits for a column far from zero, where the gain and the offset nearly cancel.
func roundGain(gain [][]float64, sizes []float64, noise [][]float64) (rounded [][]float64) {
	for i, row := range gain {
		row = slices.Clone(row)
		for j, x := range row {
			row[j] = within(x, slack*math.Sqrt(noise[i][i])/sizes[j])
		}
		rounded = append(rounded, row)
	}
	return rounded
}

func roundOffset(offset []float64, noise [][]float64) (rounded []float64) {
	for i, x := range offset {
		rounded = append(rounded, within(x, slack*math.Sqrt(noise[i][i])))
	}
	return rounded
}

// roundCovariance keeps the determinant, and so every digit of a matrix that is singular.
func roundCovariance(covariance [][]float64) [][]float64 {
	if len(covariance) == 0 {
		return nil
	}
	_, exact := symmetricTo(covariance, allDigits)
	for digits := 4; ; digits++ {
		if rounded, logDet := symmetricTo(covariance, digits); digits == allDigits || math.Abs(logDet-exact) <= slack {
			return rounded
		}
	}
}

// symmetricTo rounds a symmetric matrix. The logarithm of its determinant is NaN unless it is positive definite.
func symmetricTo(matrix [][]float64, digits int) (rounded [][]float64, logDet float64) {
	for i := range matrix {
		rounded = append(rounded, make([]float64, len(matrix)))
		for j := range matrix {
			rounded[i][j] = toDigits(matrix[min(i, j)][max(i, j)], digits)
		}
	}
	var root mat.Cholesky
	if !root.Factorize(mat.NewSymDense(len(matrix), slices.Concat(rounded...))) {
		return rounded, math.NaN()
	}
	return rounded, root.LogDet()
}

// within is the shortest number no further than tolerance from x.
func within(x, tolerance float64) float64 {
	for digits := 1; digits < allDigits; digits++ {
		if rounded := toDigits(x, digits); math.Abs(rounded-x) <= tolerance {
			return rounded
		}
	}
	return x
}

func toDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // It parses what it wrote.
	return rounded
}
