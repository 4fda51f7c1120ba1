package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A few lags cannot describe a daily cycle, yet a slow controller answers to the whole day. So
// each input also runs through a chain of ever slower filters, and the logs' moments of those
// are kept. Any stable loop's response to the input is close to a sum of them.
//
// filterLengths has each filter's time constant, in steps. One of length 1 is a plain delay.
var filterLengths = [...]float64{1, 1, 1, 2, 4, 10, 30, 100, 300, 1000}

// filters is the number of filters of all inputs. Filter j of input i is number j × inputs + i.
func (l layout) filters() int { return l.inputs * len(filterLengths) }

// filter takes the present inputs into the filters.
func filter(filters, inputs []float64) {
	for at := len(filters) - 1; at >= len(inputs); at-- {
		filters[at] += (filters[at-len(inputs)] - filters[at]) / filterLengths[at/len(inputs)]
	}
	copy(filters, inputs)
}

// filtering is filter as a rule, for filters that are kept at the given indices of y.
func filtering(l layout, at []int) rule {
	reads := append(l.inputsAt(0), at...)
	columns := zeros(len(reads), len(at))
	for i := range reads {
		unit := make([]float64, len(reads))
		unit[i] = 1
		filter(unit[l.inputs:], unit[:l.inputs])
		columns.SetRow(i, unit[l.inputs:])
	}
	return rule{reads: reads, coefficients: transpose(columns), noise: zeros(len(at), len(at))}
}

// A drive is how inputs move a linear plant, and how they move themselves.
type drive struct {
	// pushes has, for each depth, the effect of the next inputs on the next observations.
	pushes []matrix
	// lagged has, for each depth, the next inputs given their lags. It serves horizons.
	lagged []rule
	// filtered is the sums of (1, filters, next inputs). It serves the long run.
	filtered matrix
}

// driven is a plant's rule with its next inputs drawn by another.
func driven(plant rule, push matrix, inputs rule) rule {
	coefficients := zeros(order(push), len(plant.reads)+len(inputs.reads))
	place(coefficients, 0, 0, plant.coefficients)
	place(coefficients, 0, len(plant.reads), mul(push, inputs.coefficients))
	return rule{reads: slices.Concat(plant.reads, inputs.reads), coefficients: coefficients, noise: plus(plant.noise, 1, sandwich(push, inputs.noise))}
}

// stacked draws by two rules at once.
func stacked(a, b rule) rule {
	first, rows := order(a.noise), order(a.noise)+order(b.noise)
	r := rule{reads: slices.Concat(a.reads, b.reads), coefficients: zeros(rows, len(a.reads)+len(b.reads)), noise: zeros(rows, rows)}
	place(r.coefficients, 0, 0, a.coefficients)
	place(r.coefficients, first, len(a.reads), b.coefficients)
	place(r.noise, 0, 0, a.noise)
	place(r.noise, first, first, b.noise)
	return r
}

// stationary is the loop's law on inputs like the logs'. The loop is closed around a stable
// stand-in for the inputs, which gives y's law given the filters; the filters then get the
// logs' own moments. A cycle or a trend, which no stable process makes, so costs what it did.
func (d *drive) stationary(l layout, plant, policy rule) (gaussian, bool) {
	if !(d.filtered.At(0, 0) > leastCount) {
		return gaussian{}, false
	}
	l, policy = l.seat(policy)
	at := span(l.full(), l.full()+l.filters())
	logged := lawOf(d.filtered).pick(span(1, 1+len(at)))
	inputs := d.standIn(l, logged.mean[:l.inputs])
	inputs.reads = append([]int{0}, at...)
	law, ok := closeLoop(l, driven(plant, d.pushes[len(d.pushes)-1], inputs), stacked(policy, filtering(l, at))).stationary()
	if !ok {
		return law, false
	}
	own, assumed := span(0, l.full()), law.pick(at)
	response := transpose(factorise(assumed.covariance).solve(pick(law.covariance, at, own)))
	law = law.pick(own)
	floats.Add(law.mean, apply(response, minus(logged.mean, assumed.mean)))
	law.covariance = plus(law.covariance, 1, sandwich(response, plus(logged.covariance, -1, assumed.covariance)))
	return law, true
}

// standIn is the inputs' regression on their filters, weakened until it is stable.
func (d *drive) standIn(l layout, mean []float64) rule {
	const (
		// unrest moves every filter a little, even for an input that is exactly regular.
		unrest = 1e-6
		// margin keeps the stand-in's variance within reach of the arithmetic.
		margin = 1e-4
	)
	filters := l.filters()
	fit, _ := regress(d.filtered, span(0, 1+filters), span(1+filters, 1+filters+l.inputs))
	fit.noise = plus(fit.noise, unrest, identity(l.inputs))
	update := filtering(l, span(0, filters)).coefficients
	transition := zeros(1+filters, 1+filters)
	place(transition, 1, 1, pick(update, span(0, filters), span(l.inputs, l.inputs+filters)))
	for _, strength := range []float64{1, 0.999, 0.99, 0.95, 0.8, 0.5, 0} {
		weaker := scaled(strength, fit.coefficients)
		place(transition, 1, 0, weaker)
		if _, stable := settle(scaled(1+margin, transition), func(matrix) {}); stable {
			fit.coefficients = weaker
			break
		}
	}
	for i, level := range mean {
		row := fit.coefficients.RawRowView(i)
		row[0] = level - floats.Dot(row[1:], slices.Repeat(mean, len(filterLengths)))
	}
	return fit
}
