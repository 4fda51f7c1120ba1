package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// A Scaler centres and scales each column, so that a state near a million with a
// spread of 1 is summed as accurately as one near zero. Plants, plans and costs are
// rewritten in it once, and costs keep their own units.
type Scaler struct {
	Centre, Scale []float64
}

// IdentityScaler changes nothing.
func IdentityScaler(width int) Scaler {
	return Scaler{Centre: make([]float64, width), Scale: slices.Repeat([]float64{1}, width)}
}

// scalerSample is the most rows that a scaler is read from.
const scalerSample = 512

// SpreadSample picks rows out of so many. The golden ratio spreads them evenly, in step
// with no period.
func SpreadSample(count int) []int {
	rows := make([]int, min(count, scalerSample))
	for i := range rows {
		_, place := math.Modf(float64(i) * math.Phi)
		rows[i] = int(place * float64(count))
	}
	return rows
}

// ScalerOf takes each column's median and, for its scale, the central 98 % range,
// which for a Gaussian is 4.65 standard deviations. A few wild rows move neither.
func ScalerOf(rows []float64, width int) Scaler {
	s, count := IdentityScaler(width), len(rows)/width
	for column := range width {
		var sample []float64
		for _, i := range SpreadSample(count) {
			if v := rows[i*width+column]; !math.IsNaN(v) {
				sample = append(sample, v)
			}
		}
		if len(sample) == 0 {
			continue
		}
		slices.Sort(sample)
		last, trim := len(sample)-1, len(sample)/100
		s.Centre[column] = sample[last/2]
		for _, scale := range []float64{(sample[last-trim] - sample[trim]) / 4.65, farthest(rows[column:], width, sample[last/2])} {
			if scale > 0 {
				s.Scale[column] = scale
				break
			}
		}
	}
	return s
}

// farthest is the largest distance from centre of every stride-th value.
func farthest(values []float64, stride int, centre float64) float64 {
	far := 0.0
	for i := 0; i < len(values); i += stride {
		if d := math.Abs(values[i] - centre); d > far {
			far = d
		}
	}
	return far
}

// Standardise writes a row in scaled units.
func (s Scaler) Standardise(out, row []float64) {
	for i, v := range row {
		out[i] = (v - s.Centre[i]) / s.Scale[i]
	}
}

// Part is the scaler of the columns from up to to.
func (s Scaler) Part(from, to int) Scaler { return Scaler{s.Centre[from:to], s.Scale[from:to]} }

// Pick is the scaler of the given columns.
func (s Scaler) Pick(columns []int) Scaler {
	return Scaler{linalg.Gather(s.Centre, columns), linalg.Gather(s.Scale, columns)}
}

// Join is the scaler of these columns and then others.
func (s Scaler) Join(other Scaler) Scaler {
	return Scaler{slices.Concat(s.Centre, other.Centre), slices.Concat(s.Scale, other.Scale)}
}

// perUnit is the factors that take values into scaled units.
func (s Scaler) perUnit() []float64 {
	factors := slices.Repeat([]float64{1}, len(s.Scale))
	floats.Div(factors, s.Scale)
	return factors
}

// LinearGaussian rewrites v ~ N(gain · w + offset, covariance), where this is the scaler of v,
// and w, whose scaler is in, is the first columns of a row.
func (s Scaler) LinearGaussian(in Scaler, gain linalg.Matrix, offset []float64, covariance linalg.Matrix) LinearGaussian {
	rows, columns := len(s.Scale), len(in.Scale)
	r := LinearGaussian{
		Reads:        linalg.Span(0, 1+columns),
		Coefficients: linalg.Zeros(rows, 1+columns),
		Noise:        linalg.Rescaled(covariance, s.perUnit()),
	}
	level := linalg.Apply(gain, in.Centre)
	if len(offset) > 0 {
		floats.Add(level, offset)
	}
	for i := range rows {
		row := r.Coefficients.RawRowView(i)
		row[0] = level[i] - s.Centre[i]
		floats.MulTo(row[1:], gain.RawRowView(i), in.Scale)
		floats.Scale(1/s.Scale[i], row)
	}
	return r
}

// Restored is values of the scaler's columns in their own units.
func (s Scaler) Restored(values []float64) []float64 {
	own := floats.MulTo(make([]float64, len(values)), values, s.Scale)
	return floats.AddTo(own, own, s.Centre)
}
