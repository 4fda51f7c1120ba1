package check

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkNoise asks whether the size of the plant's noise depends on the state or the
// action. If it does, a plan brings its own noise with it.
func (s *subject) checkNoise(ctx context.Context) (evaluation.Finding, error) {
	r := s.plain
	all := sums.NoiseSumsOf(r.Layout, r.Summary.Total[sums.NoiseGram])
	if !fit.TestMore(all.Dense, []int{0}, all.Features()[1:], all.OfPlant()).Rejects() {
		return passed("The plant's noise is the same size at every state and action."), nil
	}
	evidence := r.Evidence(sums.AllRows)
	for g, group := range r.Summary.Groups {
		evidence[g][fit.PooledNoise] = group.At(sums.NoiseGram)
	}
	relaxed, err := r.Jackknife(evidence).Compare(ctx, r.Statistic(func(e evaluation.Sums) (model.Model, bool) {
		m, ok := r.LinearModel(e)
		if !ok || len(e.At(fit.PooledNoise)) == 0 {
			return m, false
		}
		tables := sums.NoiseSumsOf(r.Layout, e[fit.PooledNoise])
		// A replay knows the present row alone.
		features := slices.DeleteFunc(tables.Features(), func(at int) bool {
			return r.Derived && r.Column(at) >= r.States+r.Inputs && r.Column(at) < r.Observed()
		})
		size, _ := model.Regress(tables.Dense, features, tables.OfPlant())
		usual := linalg.Gather(tables.RawRowView(0), tables.OfPlant())
		floats.Scale(1/tables.At(0, 0), usual)
		m.Plant = unevenPlant{plant: m.Linear(), size: size, usual: usual, width: r.Width()}
		return m, true
	}, estimator.LoggedBaseline))
	return failed(relaxed, "The plant's noise grows or shrinks with the state or the action, so the plan would meet other noise than the logger did.",
		"Log a policy nearer to the plan."), err
}

// An unevenPlant is a linear plant whose noise in each state has a variance that is
// quadratic in z.
type unevenPlant struct {
	plant model.LinearPlant
	// size predicts each state's squared residual from (1, z, z²), and usual is their
	// means over the logs.
	size  model.LinearGaussian
	usual []float64
	width int
}

// Even implements replay.Uneven.
func (p unevenPlant) Even() model.LinearPlant { return p.plant }

// Variances implements replay.Uneven.
func (p unevenPlant) Variances(out, observed, actions []float64) {
	clear(out)
	for i, at := range p.size.Reads {
		feature := 1.0
		if column := (at - 1) % p.width; column >= len(observed) {
			feature = actions[column-p.width+len(actions)]
		} else if column >= 0 {
			feature = observed[column]
		}
		if at > p.width {
			feature *= feature
		}
		for state := range out {
			out[state] += p.size.Coefficients.At(state, i) * feature / max(p.usual[state], math.SmallestNonzeroFloat64)
		}
	}
}

// under is the linear plant with the noise that it has under a law of y.
func (p unevenPlant) under(l model.Layout, law model.Gaussian) model.LinearPlant {
	features := append([]float64(nil), law.Mean[:1+l.Width()]...)
	for at := 1; at <= l.Width(); at++ {
		features = append(features, law.Covariance.At(at, at)+law.Mean[at]*law.Mean[at])
	}
	factors := make([]float64, l.Observed())
	floats.AddConst(1, factors)
	p.size.Predict(factors[:l.States], features)
	for i, usual := range p.usual {
		factors[i] = math.Sqrt(max(0, factors[i]) / max(usual, math.SmallestNonzeroFloat64))
	}
	plant := model.LinearPlant{Stages: slices.Clone(p.plant.Stages), Inputs: p.plant.Inputs}
	for depth, r := range plant.Stages {
		plant.Stages[depth].Noise = linalg.Rescaled(r.Noise, factors)
	}
	return plant
}

func (p unevenPlant) Next(l model.Layout, law model.Gaussian, depth int) model.Gaussian {
	return p.under(l, law).Next(l, law, depth)
}

// Stationary alternates between the law and its noise. If they feed each other without
// end, there is no law.
func (p unevenPlant) Stationary(l model.Layout, policy model.LinearGaussian) (model.Gaussian, bool) {
	const rounds, tolerance = 200, 1e-5
	law, ok := p.plant.Stationary(l, policy)
	for round := 0; ok && round < rounds; round++ {
		before := law.Covariance.Trace()
		if law, ok = p.under(l, law).Stationary(l, policy); ok && math.Abs(law.Covariance.Trace()-before) <= tolerance*before {
			return law, true
		}
	}
	return law, false
}
