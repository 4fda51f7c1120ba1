package loop

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation"
)

// checkNoise asks whether the size of the plant's noise depends on the state or the
// action. If it does, a plan brings its own noise with it.
func (a *audit) checkNoise(ctx context.Context) (finding, error) {
	s := a.plain
	all := noiseSumsOf(s.layout, s.summary.total[noiseGram])
	if !testMore(all.Dense, []int{0}, all.features()[1:], all.ofPlant()).rejects() {
		return passed("The plant's noise is the same size at every state and action."), nil
	}
	evidence := s.evidence(s.summary.groups, allRows)
	for g, group := range s.summary.groups {
		evidence[g][pooledNoise] = group.At(noiseGram)
	}
	relaxed, err := s.jackknife(evidence).Compare(ctx, s.statistic(func(e evaluation.Sums) (world, bool) {
		w, ok := s.fittedWorld(e)
		if !ok || len(e.At(pooledNoise)) == 0 {
			return w, false
		}
		sums := noiseSumsOf(s.layout, e[pooledNoise])
		size, _ := regress(sums.Dense, sums.features(), sums.ofPlant())
		usual := gather(sums.RawRowView(0), sums.ofPlant())
		floats.Scale(1/sums.At(0, 0), usual)
		w.plant = unevenPlant{plant: w.linear(), size: size, usual: usual}
		return w, true
	}, loggedBaseline))
	return failed(relaxed, "The plant's noise grows or shrinks with the state or the action, so the plan would meet other noise than the logger did.",
		"The interval allows for that. Logs from a policy nearer to the plan would narrow it."), err
}

// An unevenPlant is a linear plant whose noise in each state has a variance that is
// quadratic in z.
type unevenPlant struct {
	plant linearPlant
	// size predicts each state's squared residual from (1, z, z²), and usual is their
	// means over the logs.
	size  rule
	usual []float64
}

// under is the linear plant with the noise that it has under a law of y.
func (p unevenPlant) under(l layout, law gaussian) linearPlant {
	features := append([]float64(nil), law.mean[:1+l.width()]...)
	for at := 1; at <= l.width(); at++ {
		features = append(features, law.covariance.At(at, at)+law.mean[at]*law.mean[at])
	}
	factors := make([]float64, l.observed())
	floats.AddConst(1, factors)
	p.size.predict(factors[:l.states], features)
	for i, usual := range p.usual {
		factors[i] = math.Sqrt(max(0, factors[i]) / max(usual, math.SmallestNonzeroFloat64))
	}
	plant := linearPlant{rules: slices.Clone(p.plant.rules), drive: p.plant.drive}
	for depth, r := range plant.rules {
		plant.rules[depth].noise = rescaled(r.noise, factors)
	}
	return plant
}

func (p unevenPlant) next(l layout, law gaussian, depth int) gaussian {
	return p.under(l, law).next(l, law, depth)
}

// stationary alternates between the law and its noise. If they feed each other without
// end, there is no law.
func (p unevenPlant) stationary(l layout, policy rule) (gaussian, bool) {
	const rounds, tolerance = 200, 1e-5
	law, ok := p.plant.stationary(l, policy)
	for round := 0; ok && round < rounds; round++ {
		before := law.covariance.Trace()
		if law, ok = p.under(l, law).stationary(l, policy); ok && math.Abs(law.covariance.Trace()-before) <= tolerance*before {
			return law, true
		}
	}
	return law, false
}

// A noiseSums is noiseGram, unpacked.
type noiseSums struct {
	*mat.Dense
	layout layout
}

// noiseTerms is the length of noiseGram's v.
func noiseTerms(l layout) int { return 1 + 2*l.width() + l.states + l.actions }

// features indexes (1, z, z²), and the other two the squared residuals.
func (n noiseSums) features() []int { return span(0, 1+2*n.layout.width()) }
func (n noiseSums) ofPlant() []int {
	return span(len(n.features()), len(n.features())+n.layout.states)
}

func (n noiseSums) ofLogger() []int {
	return span(noiseTerms(n.layout)-n.layout.actions, noiseTerms(n.layout))
}

// tails is how many times more the worst of the squared residuals varies than a Gaussian's.
func (n noiseSums) tails(residuals []int) float64 {
	tails := 1.0
	for _, at := range residuals {
		if excess := (n.At(at, at)*n.At(0, 0)/(n.At(0, at)*n.At(0, at)) - 1) / 2; excess > tails {
			tails = excess
		}
	}
	return tails
}

func noiseSumsOf(l layout, table []float64) noiseSums {
	return noiseSums{unpack(table, span(0, noiseTerms(l))), l}
}
