package loop_test

import (
	"math"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// nearby is PDIS over three steps, of a plan that needs no smoothing.
func nearby() loop.Problem {
	p := episodic()
	p.Method, p.Horizon = loop.PDIS, 3
	p.Plan = loop.Policy{Gain: [][]float64{{0.5, 0.3}}, Covariance: [][]float64{{0.5}}}
	return p
}

// panel has units that each log the same episode so many times.
func panel(t *testing.T, p loop.Problem, units, copies int) (log evaluation.Blocks) {
	t.Helper()
	for unit, b := range loggedEpisodes(t, p, units, p.Horizon+1, 1) {
		for i := range copies {
			log = append(log, evaluation.Block{Values: b.Values, Unit: unit + 1, Episode: len(log) + 1, Tick: int64(i * (p.Horizon + 1))})
		}
	}
	return log
}

func TestTheBootstrapCountsUnitsNotEpisodes(t *testing.T) {
	p := nearby()
	p.Unchecked, p.Resamples = true, 500
	independent := estimate(t, p, loggedEpisodes(t, p, 600, p.Horizon+1, 1))
	copied := estimate(t, p, panel(t, p, 600, 9))
	if b := copied.Bootstrap; b == nil || b.Reading != loop.Complete || b.Resamples != 500 || independent.Bootstrap != nil {
		t.Fatalf("bootstraps %+v and %+v", copied.Bootstrap, independent.Bootstrap)
	}
	if !near(copied.Difference.HalfWidth(), independent.Difference.HalfWidth(), 0.12) {
		t.Errorf("nine copies of each episode give %+v, and the episodes alone %+v", copied.Difference, independent.Difference)
	}
}

func TestRefusedDrawsSetTheBootstrapsReading(t *testing.T) {
	p := nearby()
	p.Plant, p.Logger, p.Randomised = nil, nil, true
	log := panel(t, nearby(), 400, 1)
	p.MinEffective = new(0.97 * evaluate(t, p, log).Certificate.EffectiveSamples)
	for maxRefused, want := range map[float64]loop.Reading{0.05: loop.Inconclusive, 0.9: loop.Conditional} {
		p.MaxRefused = &maxRefused
		got := evaluate(t, p, log)
		if b := got.Estimate.Bootstrap; b.Reading != want || b.Refused == 0 || (got.Verdict(100) == evaluation.Favourable) != (want == loop.Conditional) {
			t.Errorf("with maxRefused %g: %+v, verdict %s", maxRefused, b, got.Verdict(100))
		}
	}
}

func TestOneUnitsWindowsAreReadByCosines(t *testing.T) {
	p := nearby()
	p.Initial, p.Unchecked, p.History = nil, true, new(0)
	p.Plan = p.Logger
	// The logger's cost over any window is three times its average.
	average := p
	average.Horizon = 0
	truth, covered := 3*exactCost(average, p.Logger), 0
	for seed := range 300 {
		got := estimate(t, p, logged(t, p, 3000, seed))
		if *got.DegreesOfFreedom != 40 {
			t.Fatalf("1,000 windows give %g degrees of freedom", *got.DegreesOfFreedom)
		}
		if holds(got.Cost, truth) {
			covered++
		}
	}
	if covered < 270 || covered > 297 {
		t.Errorf("covered %d of 300", covered)
	}
}

func TestTheNormalisationBiasIsTheEstimatesMeanError(t *testing.T) {
	logs := 2500 // The predicted bias is then about 4 standard errors.
	if calibrating {
		logs = 4000
	}
	p := nearby()
	p.MinEffective, p.Unchecked, p.History = new(0.0), true, new(0)
	truth, errors, squares, predicted := exactCost(p, p.Plan), 0.0, 0.0, 0.0
	warned := false
	for seed := range logs {
		got := evaluate(t, p, loggedEpisodes(t, p, 25, p.Horizon+1, seed))
		if got.Estimate == nil {
			continue
		}
		miss := got.Estimate.Cost.Value - truth
		errors, squares, predicted = errors+miss, squares+miss*miss, predicted+*got.Estimate.NormalisationBias
		warned = warned || strings.Contains(strings.Join(got.Warnings, ""), "biases")
	}
	if noise := math.Sqrt(squares); math.Abs(errors-predicted) > 3*noise || math.Abs(predicted) < 3*noise || !warned {
		t.Errorf("the errors sum to %g ± %g, and the predictions to %g; warned: %v", errors, noise, predicted, warned)
	}
}
