package loop

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A frame centres and scales each column, so that a state near a million with a
// spread of 1 is summed as accurately as one near zero. Plants, plans and costs are
// rewritten in it once, and costs keep their own units.
type frame struct {
	centre, scale []float64
}

// plainFrame changes nothing.
func plainFrame(width int) frame {
	return frame{centre: make([]float64, width), scale: slices.Repeat([]float64{1}, width)}
}

// frameSample is the most rows that a frame is read from.
const frameSample = 512

// spreadSample picks rows out of so many. The golden ratio spreads them evenly, in step
// with no period.
func spreadSample(count int) []int {
	rows := make([]int, min(count, frameSample))
	for i := range rows {
		_, place := math.Modf(float64(i) * math.Phi)
		rows[i] = int(place * float64(count))
	}
	return rows
}

// frameOf takes each column's median and, for its scale, the central 98 % range,
// which for a Gaussian is 4.65 standard deviations. A few wild rows move neither.
func frameOf(rows []float64, width int) frame {
	f, count := plainFrame(width), len(rows)/width
	for column := range width {
		var sample []float64
		for _, i := range spreadSample(count) {
			if v := rows[i*width+column]; !math.IsNaN(v) {
				sample = append(sample, v)
			}
		}
		if len(sample) == 0 {
			continue
		}
		slices.Sort(sample)
		last, trim := len(sample)-1, len(sample)/100
		f.centre[column] = sample[last/2]
		for _, scale := range []float64{(sample[last-trim] - sample[trim]) / 4.65, farthest(rows[column:], width, sample[last/2])} {
			if scale > 0 {
				f.scale[column] = scale
				break
			}
		}
	}
	return f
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

// standardise writes a row into the frame.
func (f frame) standardise(out, row []float64) {
	for i, v := range row {
		out[i] = (v - f.centre[i]) / f.scale[i]
	}
}

// part is the frame of the columns from up to to.
func (f frame) part(from, to int) frame { return frame{f.centre[from:to], f.scale[from:to]} }

// pick is the frame of the given columns.
func (f frame) pick(columns []int) frame {
	return frame{gather(f.centre, columns), gather(f.scale, columns)}
}

// join is the frame of these columns and then others.
func (f frame) join(other frame) frame {
	return frame{slices.Concat(f.centre, other.centre), slices.Concat(f.scale, other.scale)}
}

// perUnit is the factors that take values into the frame.
func (f frame) perUnit() []float64 {
	factors := slices.Repeat([]float64{1}, len(f.scale))
	floats.Div(factors, f.scale)
	return factors
}

// rule rewrites v ~ N(gain · w + offset, covariance), where this is the frame of v,
// and w, whose frame is in, is the first columns of a row.
func (f frame) rule(in frame, gain matrix, offset []float64, covariance matrix) rule {
	rows, columns := len(f.scale), len(in.scale)
	r := rule{
		reads:        span(0, 1+columns),
		coefficients: zeros(rows, 1+columns),
		noise:        rescaled(covariance, f.perUnit()),
	}
	level := apply(gain, in.centre)
	if len(offset) > 0 {
		floats.Add(level, offset)
	}
	for i := range rows {
		row := r.coefficients.RawRowView(i)
		row[0] = level[i] - f.centre[i]
		floats.MulTo(row[1:], gain.RawRowView(i), in.scale)
		floats.Scale(1/f.scale[i], row)
	}
	return r
}
