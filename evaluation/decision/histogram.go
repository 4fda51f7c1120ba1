package decision

import "math"

// A histogram has 32 bins to an octave, from 2⁻³² to 2³².
const (
	binShift = 52 - 5
	firstBin = (1023 - 32) << 5
	bins     = 64 << 5
)

// A histogram gives the weights' quantiles in fixed memory. Each bin answers with the largest
// weight in it, which is exact where weights take few values.
type histogram struct {
	counts, largest [bins]float64
	total           float64
}

func (h *histogram) add(weight float64) {
	bin := min(max(int(math.Float64bits(weight)>>binShift)-firstBin, 0), bins-1)
	h.counts[bin]++
	h.total++
	if weight > h.largest[bin] {
		h.largest[bin] = weight
	}
}

func (h *histogram) quantile(share float64) float64 {
	below := 0.0
	for bin, count := range h.counts {
		if below += count; count > 0 && below >= share*h.total {
			return h.largest[bin]
		}
	}
	return 0
}

func (h *histogram) octaves() (octaves []Octave) {
	const lowest = -6
	for bin, count := range h.counts {
		if count == 0 {
			continue
		}
		from := math.Ldexp(1, max(lowest, bin>>5-32))
		if len(octaves) == 0 {
			octaves = append(octaves, Octave{From: from})
		}
		for last := octaves[len(octaves)-1].From; last < from; last *= 2 {
			octaves = append(octaves, Octave{From: 2 * last})
		}
		octaves[len(octaves)-1].Rows += int(count)
	}
	return octaves
}
