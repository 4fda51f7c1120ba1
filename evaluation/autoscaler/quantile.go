package autoscaler

import (
	"math"
	"math/rand/v2"
)

// quantiles are those of the values at the chosen rows, or at all if that is nil. They are NaN without any.
func quantiles(values []float64, chosen []bool, ps ...float64) []float64 {
	kept := make([]float64, 0, len(values))
	for i, v := range values {
		if (chosen == nil || chosen[i]) && !math.IsNaN(v) {
			kept = append(kept, v)
		}
	}
	found := make([]float64, len(ps))
	for i, p := range ps {
		if found[i] = math.NaN(); len(kept) > 0 {
			found[i] = ranked(kept, int(p*float64(len(kept)-1)+0.5))
		}
	}
	return found
}

// ranked is the value that sorting would put at a place, by Hoare's selection. It reorders the values, of which none is NaN.
func ranked(values []float64, place int) float64 {
	// The pivots are drawn, so that no order of the values is slow.
	var random rand.PCG
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[low+int(random.Uint64()%uint64(high-low+1))], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j], i, j = values[j], values[i], i+1, j-1
			}
		}
		if j < place {
			low = i
		}
		if place < i {
			high = j
		}
	}
	return values[place]
}

func quantile(values []float64, chosen []bool, p float64) float64 {
	return quantiles(values, chosen, p)[0]
}
