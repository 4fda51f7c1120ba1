package loop_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation/loop"
)

func TestSimulatedActionsKeepTheirActuatorsAndDithersInAPlansOwnOrder(t *testing.T) {
	s, err := loop.NewSimulator(loop.Problem{
		States: []string{"a", "b"}, Actions: []string{"u", "v"},
		Plant:  &loop.Plant{A: [][]float64{{0.5, 0}, {0, 0.5}}, B: [][]float64{{0.1, 0}, {0, 0.1}}, Noise: [][]float64{{1, 0}, {0, 1}}},
		Limits: []loop.Limit{{Action: "u", Step: 1, Max: new(1.0)}},
		Plan: loop.Named{States: []string{"b", "a"}, Actions: []string{"v", "u"}, Plan: loop.Policy{
			Gain: [][]float64{{-2, 0}, {0, -1}}, Covariance: [][]float64{{0, 0}, {0, 1}},
		}},
	}, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	for range 200 {
		row, err := s.Next(nil)
		if row = s.AppendDither(row); err != nil || len(row) != 5 {
			t.Fatal(row, err)
		}
		if a, b, u, v, dither := row[0], row[1], row[2], row[3], row[4]; u != min(1, math.Round(dither-a)) || v != -2*b || dither == 0 {
			t.Fatalf("the row is %v", row)
		}
	}
}
