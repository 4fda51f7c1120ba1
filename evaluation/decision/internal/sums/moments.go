package sums

import "gonum.org/v1/gonum/floats"

// Moments are what it takes to tell how far one outcome that the log happens to lack would move a
// weighted sum of rewards.
type Moments struct {
	// Origin is the first reward, which the others are measured from.
	Origin float64
	Begun  bool
	// BySign has the moments of the rows of positive and of negative coefficient.
	BySign [2]signMoments
}

// signMoments are the sums of a, a r, a², a² r and a² r², for coefficients a that are not negative.
type signMoments [5]float64

// A term is a reward, and the size of its coefficient.
type term struct{ coefficient, reward float64 }

// add takes some rows by their coefficients' sign, and the reward of the first of them.
func (m *Moments) add(first float64, positive, negative []term) {
	if !m.Begun {
		m.Origin, m.Begun = first, true
	}
	m.BySign[0].add(positive, m.Origin)
	m.BySign[1].add(negative, m.Origin)
}

func (m *signMoments) add(terms []term, origin float64) {
	s0, s1, s2, s3, s4 := m[0], m[1], m[2], m[3], m[4]
	for _, t := range terms {
		a, ar := t.coefficient, t.coefficient*(t.reward-origin)
		s0, s1, s2, s3, s4 = s0+a, s1+ar, s2+a*a, s3+a*ar, s4+ar*ar
	}
	*m = signMoments{s0, s1, s2, s3, s4}
}

// join measures later rows from this origin, which adds d to each of their rewards.
func (m *Moments) join(later Moments) {
	if !m.Begun {
		*m = later
		return
	}
	d := later.Origin - m.Origin
	for sign, s := range later.BySign {
		floats.Add(m.BySign[sign][:], []float64{s[0], s[1] + d*s[0], s[2], s[3] + d*s[2], s[4] + d*(2*s[3]+d*s[2])})
	}
}
