package decision

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// A room measures how far one outcome that the log happens to lack would move a weighted sum of
// rewards. A standard error sees only the outcomes that occurred, so with a handful of clicks, or a
// few heavy rows, it is far too small on one side.
type room struct {
	// Origin is the first reward, which the others are measured from.
	Origin float64
	Begun  bool
	// BySign has the moments of the rows of positive and of negative coefficient.
	BySign [2]moments
}

// moments are the sums of a, a r, a², a² r and a² r², for coefficients a that are not negative.
type moments [5]float64

// A term is a reward, and the size of its coefficient.
type term struct{ coefficient, reward float64 }

// add takes some rows by their coefficients' sign, and the reward of the first of them.
func (m *room) add(first float64, positive, negative []term) {
	if !m.Begun {
		m.Origin, m.Begun = first, true
	}
	m.BySign[0].add(positive, m.Origin)
	m.BySign[1].add(negative, m.Origin)
}

func (m *moments) add(terms []term, origin float64) {
	s0, s1, s2, s3, s4 := m[0], m[1], m[2], m[3], m[4]
	for _, t := range terms {
		a, ar := t.coefficient, t.coefficient*(t.reward-origin)
		s0, s1, s2, s3, s4 = s0+a, s1+ar, s2+a*a, s3+a*ar, s4+ar*ar
	}
	*m = moments{s0, s1, s2, s3, s4}
}

// join measures later rows from this origin, which adds d to each of their rewards.
func (m *room) join(later room) {
	if !m.Begun {
		*m = later
		return
	}
	d := later.Origin - m.Origin
	for sign, s := range later.BySign {
		floats.Add(m.BySign[sign][:], []float64{s[0], s[1] + d*s[0], s[2], s[3] + d*s[2], s[4] + d*(2*s[3]+d*s[2])})
	}
}

// typical is Σ d² / Σ d, where d is how far a row would move the sum if its reward went to one end
// of the range: the first given for positive coefficients, the second for negative ones.
func (m *room) typical(ends [2]float64) float64 {
	var moves, squares float64
	for sign, sums := range m.BySign {
		if end := ends[sign] - m.Origin; sums[0] > 0 {
			moves += math.Abs(end*sums[0] - sums[1])
			squares += end*end*sums[2] - 2*end*sums[3] + sums[4]
		}
	}
	if moves == 0 {
		return 0
	}
	return max(0, squares) / moves
}

// widened turns the interval of a mean over so many episodes into a score interval. Were the truth
// a distance h away, the log would lack outcomes worth h, which would add δ h to its variance, with δ
// their typical size. So h² = h₀² + quantile² δ h, which for a count is Wilson's interval.
func (m *room) widened(i evaluation.Interval, rewards extent, episodes, quantile float64) evaluation.Interval {
	reach := func(half float64, ends [2]float64) float64 {
		lean := quantile * quantile * m.typical(ends) / episodes / 2
		return lean + math.Hypot(lean, half)
	}
	return i.Holding(
		i.Value-reach(i.Value-i.Lower, [2]float64{rewards.Low, rewards.High}),
		i.Value+reach(i.Upper-i.Value, [2]float64{rewards.High, rewards.Low}),
	)
}
