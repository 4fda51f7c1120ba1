package sums

import (
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A NoiseSums is NoiseGram, unpacked.
type NoiseSums struct {
	*mat.Dense
	layout model.Layout
}

// noiseTerms is the length of NoiseGram's v.
func noiseTerms(l model.Layout) int { return 1 + 2*l.Width() + l.States + l.Actions }

// Features indexes (1, z, z²).
func (n NoiseSums) Features() []int { return linalg.Span(0, 1+2*n.layout.Width()) }

// OfPlant indexes the plant's squared residuals.
func (n NoiseSums) OfPlant() []int {
	return linalg.Span(len(n.Features()), len(n.Features())+n.layout.States)
}

// OfLogger indexes the logger's squared residuals.
func (n NoiseSums) OfLogger() []int {
	return linalg.Span(noiseTerms(n.layout)-n.layout.Actions, noiseTerms(n.layout))
}

// Tails is how many times more the worst of the squared residuals varies than a Gaussian's.
func (n NoiseSums) Tails(residuals []int) float64 {
	tails := 1.0
	for _, at := range residuals {
		if excess := (n.At(at, at)*n.At(0, 0)/(n.At(0, at)*n.At(0, at)) - 1) / 2; excess > tails {
			tails = excess
		}
	}
	return tails
}

// NoiseSumsOf unpacks a NoiseGram table.
func NoiseSumsOf(l model.Layout, table []float64) NoiseSums {
	return NoiseSums{linalg.Unpack(table, linalg.Span(0, noiseTerms(l))), l}
}
