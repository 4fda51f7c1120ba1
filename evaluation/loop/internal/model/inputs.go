package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// FilterLengths has each filter's time constant, in steps. One of length 1 is a plain delay.
//
// A few lags cannot describe a daily cycle, yet a slow controller answers to the whole day. So
// each input also runs through a chain of ever slower filters, and the logs' moments of those
// are kept. Any stable loop's response to the input is close to a sum of them.
var FilterLengths = [...]float64{1, 1, 1, 2, 4, 10, 30, 100, 300, 1000}

// Filters is the number of filters of all inputs. Filter j of input i is number j × inputs + i.
func (l Layout) Filters() int { return l.Inputs * len(FilterLengths) }

// Filter takes the present inputs into the filters.
func Filter(filters, inputs []float64) {
	for at := len(filters) - 1; at >= len(inputs); at-- {
		filters[at] += (filters[at-len(inputs)] - filters[at]) / FilterLengths[at/len(inputs)]
	}
	copy(filters, inputs)
}

// filtering is filter as a linear Gaussian, for filters that are kept at the given indices of y.
func filtering(l Layout, at []int) LinearGaussian {
	reads := append(l.InputsAt(0), at...)
	columns := linalg.Zeros(len(reads), len(at))
	for i := range reads {
		unit := make([]float64, len(reads))
		unit[i] = 1
		Filter(unit[l.Inputs:], unit[:l.Inputs])
		columns.SetRow(i, unit[l.Inputs:])
	}
	return LinearGaussian{Reads: reads, Coefficients: linalg.Transpose(columns), Noise: linalg.Zeros(len(at), len(at))}
}

// An InputModel is how inputs move a linear plant, and how they move themselves.
type InputModel struct {
	// Pushes has, for each depth, the effect of the next inputs on the next observations.
	Pushes []linalg.Matrix
	// Lagged has, for each depth, the next inputs given their lags. It serves horizons.
	Lagged []LinearGaussian
	// Filtered is the sums of (1, filters, next inputs). It serves the long run.
	Filtered linalg.Matrix
}

// driven is a plant's linear Gaussian with its next inputs drawn by another.
func driven(plant LinearGaussian, push linalg.Matrix, inputs LinearGaussian) LinearGaussian {
	coefficients := linalg.Zeros(linalg.Rows(push), len(plant.Reads)+len(inputs.Reads))
	linalg.Place(coefficients, 0, 0, plant.Coefficients)
	linalg.Place(coefficients, 0, len(plant.Reads), linalg.Mul(push, inputs.Coefficients))
	return LinearGaussian{Reads: slices.Concat(plant.Reads, inputs.Reads), Coefficients: coefficients, Noise: linalg.Plus(plant.Noise, 1, linalg.Sandwich(push, inputs.Noise))}
}

// stacked draws by two linear Gaussians at once.
func stacked(a, b LinearGaussian) LinearGaussian {
	first, rows := linalg.Rows(a.Noise), linalg.Rows(a.Noise)+linalg.Rows(b.Noise)
	r := LinearGaussian{Reads: slices.Concat(a.Reads, b.Reads), Coefficients: linalg.Zeros(rows, len(a.Reads)+len(b.Reads)), Noise: linalg.Zeros(rows, rows)}
	linalg.Place(r.Coefficients, 0, 0, a.Coefficients)
	linalg.Place(r.Coefficients, first, len(a.Reads), b.Coefficients)
	linalg.Place(r.Noise, 0, 0, a.Noise)
	linalg.Place(r.Noise, first, first, b.Noise)
	return r
}

// stationary is the loop's law on inputs like the logs'. The loop is closed around a stable
// surrogate for the inputs, which gives y's law given the filters; the filters then get the
// logs' own moments. A cycle or a trend, which no stable process makes, so costs what it did.
func (d *InputModel) stationary(l Layout, plant, policy LinearGaussian) (Gaussian, bool) {
	if !(d.Filtered.At(0, 0) > LeastCount) {
		return Gaussian{}, false
	}
	l, policy = l.WithMemory(policy)
	at := linalg.Span(l.Full(), l.Full()+l.Filters())
	logged := FromGram(d.Filtered).Pick(linalg.Span(1, 1+len(at)))
	inputs := d.surrogate(l, logged.Mean[:l.Inputs])
	inputs.Reads = append([]int{0}, at...)
	law, ok := CloseLoop(l, driven(plant, d.Pushes[len(d.Pushes)-1], inputs), stacked(policy, filtering(l, at))).Stationary()
	if !ok {
		return law, false
	}
	own, assumed := linalg.Span(0, l.Full()), law.Pick(at)
	response := linalg.Transpose(linalg.Factorise(assumed.Covariance).Solve(linalg.Pick(law.Covariance, at, own)))
	law = law.Pick(own)
	floats.Add(law.Mean, linalg.Apply(response, linalg.Minus(logged.Mean, assumed.Mean)))
	law.Covariance = linalg.Plus(law.Covariance, 1, linalg.Sandwich(response, linalg.Plus(logged.Covariance, -1, assumed.Covariance)))
	return law, true
}

// surrogate is the inputs' regression on their filters, weakened until it is stable.
func (d *InputModel) surrogate(l Layout, mean []float64) LinearGaussian {
	const (
		// unrest moves every filter a little, even for an input that is exactly regular.
		unrest = 1e-6
		// margin keeps the surrogate's variance within reach of the arithmetic.
		margin = 1e-4
	)
	filters := l.Filters()
	fit, _ := Regress(d.Filtered, linalg.Span(0, 1+filters), linalg.Span(1+filters, 1+filters+l.Inputs))
	fit.Noise = linalg.Plus(fit.Noise, unrest, linalg.Identity(l.Inputs))
	update := filtering(l, linalg.Span(0, filters)).Coefficients
	transition := linalg.Zeros(1+filters, 1+filters)
	linalg.Place(transition, 1, 1, linalg.Pick(update, linalg.Span(0, filters), linalg.Span(l.Inputs, l.Inputs+filters)))
	for _, strength := range []float64{1, 0.999, 0.99, 0.95, 0.8, 0.5, 0} {
		weaker := linalg.Scaled(strength, fit.Coefficients)
		linalg.Place(transition, 1, 0, weaker)
		if Settles(linalg.Scaled(1+margin, transition)) {
			fit.Coefficients = weaker
			break
		}
	}
	for i, level := range mean {
		row := fit.Coefficients.RawRowView(i)
		row[0] = level - floats.Dot(row[1:], slices.Repeat(mean, len(FilterLengths)))
	}
	return fit
}
