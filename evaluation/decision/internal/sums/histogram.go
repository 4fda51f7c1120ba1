package sums

import (
	"math"
	"slices"
)

// A histogram has 32 bins to an octave, from 2⁻³² to 2³².
const (
	binShift = 52 - 5
	firstBin = (1023 - 32) << 5
	bins     = 64 << 5
)

// A bin counts some weights, and answers with the largest, which is exact where weights take few values.
type bin struct {
	Count   int
	Largest float64
}

func binOf(weight float64) int {
	return min(max(int(math.Float64bits(weight)>>binShift)-firstBin, 0), bins-1)
}

// A binning is every bin, while weights are counted.
type binning [bins]bin

func (b *binning) add(weights []float64) {
	for _, weight := range weights {
		b.put(bin{1, weight})
	}
}

func (b *binning) put(more bin) {
	at := &b[binOf(more.Largest)]
	if at.Count += more.Count; more.Largest > at.Largest {
		at.Largest = more.Largest
	}
}

func (b *binning) histogram() (h Histogram) {
	for _, bin := range b {
		if bin.Count > 0 {
			h = append(h, bin)
		}
	}
	return h
}

// A Histogram is the bins that have any weight, in order. It gives quantiles in bounded memory.
type Histogram []bin

func (h Histogram) plus(other Histogram) Histogram {
	var all binning
	for _, bin := range slices.Concat(h, other) {
		all.put(bin)
	}
	return all.histogram()
}

func (h Histogram) total() (total int) {
	for _, bin := range h {
		total += bin.Count
	}
	return total
}

// Quantile is the weight that has a share of all at or below it, to within a bin.
func (h Histogram) Quantile(share float64) float64 {
	below, wanted := 0, share*float64(h.total())
	for _, bin := range h {
		if below += bin.Count; float64(below) >= wanted {
			return bin.Largest
		}
	}
	return 0
}

// Octaves yields, for each bin, the power of two at which its octave begins and the number of its weights.
func (h Histogram) Octaves(yield func(power, count int) bool) {
	for _, bin := range h {
		if !yield(binOf(bin.Largest)>>5-32, bin.Count) {
			return
		}
	}
}
