package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

type draws struct{ *rand.Rand }

func (d draws) matrix(rows, columns int) linalg.Matrix {
	a := linalg.Zeros(rows, columns)
	for i := range linalg.Data(a) {
		linalg.Data(a)[i] = d.NormFloat64()
	}
	return a
}

func (d draws) covariance(size int) linalg.Matrix {
	return linalg.Sandwich(d.matrix(size, size), linalg.Identity(size))
}

func (d draws) stage(drawn int, reads []int) LinearGaussian {
	return LinearGaussian{Reads: reads, Coefficients: d.matrix(drawn, len(reads)), Noise: d.covariance(drawn)}
}

// cohort has a law of the rows that so deep a start has.
func (d draws) cohort(l Layout, depth int) Cohort {
	size := l.WithHistory(depth).Size()
	law := Gaussian{linalg.Data(d.matrix(1, size)), linalg.Zeros(size, size)}
	law.Mean[0] = 1
	linalg.Place(law.Covariance, 1, 1, d.covariance(size-1))
	return Cohort{Law: law.Padded(l.Size()), Depth: depth, Share: 1 + d.Float64()}
}

// loop is a model and a policy of so many stages, whose loop has the given spectral radius.
func (d draws) loop(l Layout, memory, stages int, radius float64) (Model, Policy) {
	var plant LinearPlant
	for depth := range l.History + 1 {
		plant.Stages = append(plant.Stages, d.stage(l.Observed(), linalg.Span(0, l.WithHistory(depth).Size())))
	}
	var policy Policy
	for range stages {
		policy.Stages = append(policy.Stages, d.stage(l.Actions+memory, append(l.Known(), linalg.Span(-memory, 0)...)))
	}
	steady := [...]linalg.Matrix{plant.Steady().Coefficients, policy.Steady().Coefficients}
	for step := 0.5; step > 1e-12; step *= 0.8 {
		factor := math.Exp(math.Copysign(step, radius-CloseLoop(l, plant.Steady(), policy.Steady()).Radius()))
		for _, coefficients := range steady {
			coefficients.Scale(factor*factor*factor*factor*factor*factor, coefficients)
		}
	}
	return Model{Layout: l, Plant: plant, Starts: []Cohort{d.cohort(l, 0), d.cohort(l, l.History)}}, policy
}

func TestValueIsTheSumOfEachStepsCost(t *testing.T) {
	d := draws{rand.New(rand.NewPCG(1, 2))}
	for _, c := range []struct{ history, costHistory, memory, stages, slopes int }{
		{0, 0, 0, 1, 1}, {0, 0, 2, 1, 1}, {1, 1, 0, 1, 1}, {3, 0, 0, 1, 40}, {3, 1, 2, 1, 1}, {2, 0, 0, 9, 1}, {8, 1, 1, 1, 1},
	} {
		for _, radius := range []float64{0.6, 0.95, 0.9999, 1, 1.0001, 1.2} {
			t.Run(fmt.Sprint(c, radius), func(t *testing.T) {
				l := Layout{States: 3, Actions: 2, History: c.history}
				m, policy := d.loop(l, c.memory, c.stages, radius)
				found, stable := CloseLoop(l, m.Linear().Steady(), policy.Steady()).Radius(), Stable(l, m.Linear().Steady(), policy.Steady())
				if math.Abs(found-radius) > 1e-6 || radius != 1 && stable != (radius < 1) {
					t.Fatalf("the radius is %v, and stable is %v", found, stable)
				}
				size := l.WithHistory(c.costHistory).Size()
				cost := Cost{Curve: d.covariance(size), Slopes: linalg.ToRows(d.matrix(c.slopes, size)), History: c.costHistory}
				var costs []float64
				m.Horizon = 777
				m.Follow(policy, func(step int, law Gaussian) { costs = append(costs, cost.Expected(step, law)) })
				for _, m.Horizon = range []int{1, 2, 3, 4, 5, 9, 10, 11, 37, 500, 777} {
					if got, want := m.Value(policy, cost), floats.Sum(costs[:m.Horizon]); !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
						t.Errorf("over %d steps got %v, want %v", m.Horizon, got, want)
					}
				}
			})
		}
	}
}

func TestValueSeesAGrowthThatStartsFaint(t *testing.T) {
	// The cost reads only the first state, which the second, unstable one hardly moves.
	l, quiet := Layout{States: 2, Actions: 1}, linalg.Zeros(1, 1)
	plant := LinearGaussian{Reads: []int{1, 2}, Coefficients: mat.NewDense(2, 2, []float64{0.1, 1e-12, 0, 1.1}), Noise: linalg.Identity(2)}
	m := Model{Layout: l, Plant: LinearPlant{Stages: []LinearGaussian{plant}}, Horizon: 500, Starts: []Cohort{draws{rand.New(rand.NewPCG(1, 2))}.cohort(l, 0)}}
	policy := Policy{Stages: []LinearGaussian{{Reads: []int{0}, Coefficients: quiet, Noise: quiet}}}
	cost := Cost{Curve: linalg.Zeros(4, 4), Slopes: [][]float64{make([]float64, 4)}}
	cost.Curve.Set(1, 1, 1)
	want := 0.0
	m.Follow(policy, func(step int, law Gaussian) { want += cost.Expected(step, law) })
	if got := m.Value(policy, cost); want < 1e15 || !(math.Abs(got-want) <= 1e-9*want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if m.Horizon = 5000; !math.IsNaN(m.Value(policy, cost)) {
		t.Error("a cost that overflows has a value")
	}
}

func TestDrawnIsTheLawOfALinearMap(t *testing.T) {
	d := draws{rand.New(rand.NewPCG(1, 2))}
	law, r, entries := Gaussian{linalg.Data(d.matrix(1, 5)), d.covariance(5)}, d.stage(3, []int{4, 0, 2, 2}), []int{6, 0, 5, 3, 6}
	lifted, noise := linalg.Zeros(8, 5), linalg.Zeros(8, 8)
	linalg.Place(lifted, 0, 0, linalg.Identity(5))
	linalg.Place(lifted, 5, 0, r.Over(5))
	linalg.Place(noise, 5, 5, r.Noise)
	want := Gaussian{linalg.Apply(lifted, law.Mean), linalg.Plus(linalg.Sandwich(lifted, law.Covariance), 1, noise)}.Pick(entries)
	if got := law.Drawn(r, entries); !floats.EqualApprox(got.Mean, want.Mean, 1e-12) || !mat.EqualApprox(got.Covariance, want.Covariance, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
