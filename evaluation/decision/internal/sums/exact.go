package sums

// ExactSums are the sums of D = (w − 1) r and U = (w − 1)(1 − r), and of their squares, for rewards
// scaled to [0, 1]. Neither can be below −1, which is all that the exact interval needs.
type ExactSums struct{ D, DD, U, UU float64 }

func (s *ExactSums) add(weights, rewards []float64, bounds Extent) {
	sums, scale := *s, 1/bounds.Width()
	for i, weight := range weights[:len(rewards)] {
		d, u := (weight-1)*((rewards[i]-bounds.Low)*scale), (weight-1)*((bounds.High-rewards[i])*scale)
		sums = sums.plus(ExactSums{d, d * d, u, u * u})
	}
	*s = sums
}

func (s ExactSums) plus(o ExactSums) ExactSums {
	return ExactSums{s.D + o.D, s.DD + o.DD, s.U + o.U, s.UU + o.UU}
}
