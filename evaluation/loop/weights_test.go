package loop_test

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// influencesByHand is each episode's share of the error of PDIS, for two states and one action.
func influencesByHand(p loop.Problem, episodes [][]float64) []float64 {
	logDensity := func(plan loop.Plan, z []float64) float64 {
		gain, offset, dither := policyAt(plan, 0)
		miss := z[2] - gain[0]*z[0] - gain[1]*z[1] - offset
		return -(miss*miss/dither + math.Log(dither)) / 2
	}
	influences, logWeights, costs := make([]float64, len(episodes)), make([]float64, len(episodes)), make([]float64, len(episodes))
	for step := range p.Horizon {
		var target [2]float64
		if p.Cost.Targets != nil {
			target = [2]float64(p.Cost.Targets[step])
		}
		var weight, cost float64
		for e, values := range episodes {
			z := values[3*step:]
			logWeights[e] += logDensity(p.Plan, z) - logDensity(p.Logger, z)
			a, b := z[0]-target[0], z[1]-target[1]
			costs[e] = (p.Cost.Q[0][0]*a*a + p.Cost.Q[1][1]*b*b + p.Cost.R[0][0]*z[2]*z[2]) / 2
			weight, cost = weight+math.Exp(logWeights[e]), cost+math.Exp(logWeights[e])*costs[e]
		}
		for e := range episodes {
			influences[e] += math.Exp(logWeights[e]) / weight * (costs[e] - cost/weight)
		}
	}
	return influences
}

// mild is PDIS of a plan so near its logger that long horizons are certified.
func mild(horizon int) loop.Problem {
	p := market()
	p.Method, p.Horizon, p.Unchecked, p.History = loop.PDIS, horizon, true, new(0)
	p.Plan = loop.Policy{Gain: [][]float64{{0.33, 0.2}}, Offset: []float64{0.1}, Covariance: [][]float64{{0.25}}}
	return p
}

func TestPDISScansAgainOnlyWhereItsErrorNeedsIt(t *testing.T) {
	far := mild(2)
	far.Cost.Targets = [][]float64{{0, 0}, {1e7, 0}, {0, 0}}
	for name, c := range map[string]struct {
		problem loop.Problem
		scans   int
	}{"a short horizon": {mild(3), 1}, "a long horizon": {mild(40), 2}, "costs far above their spread": {far, 2}} {
		p, cache := c.problem, new(loop.Cache)
		log := &countedLog{Blocks: loggedEpisodes(t, p, 40_000/p.Horizon, p.Horizon+1, 1)}
		var got loop.Result
		for range 2 {
			var err error
			log.scans = 0
			if got, err = cache.Evaluate(t.Context(), p, log); err != nil || got.Estimate == nil {
				t.Fatal(name, got.Certificate, err)
			}
		}
		var episodes [][]float64
		for _, b := range log.Blocks {
			episodes = append(episodes, b.Values)
		}
		squares, count := 0.0, float64(len(episodes))
		for _, influence := range influencesByHand(p, episodes) {
			squares += influence * influence
		}
		want := distuv.UnitNormal.Quantile(0.975) * math.Sqrt(squares*count/(count-1))
		if width := got.Estimate.Cost.HalfWidth(); log.scans != c.scans || !near(width, want, 1e-6) {
			t.Errorf("%s: %d scans gave ± %g, want %d and ± %g", name, log.scans, width, c.scans, want)
		}
	}
}

func TestTheCosinesAreThoseOfEachWindow(t *testing.T) {
	for _, rows := range []int{600, 60_000} {
		p := mild(3)
		log := logged(t, p, rows, 1)
		got, influences := estimate(t, p, log), influencesByHand(p, slices.Collect(slices.Chunk(log[0].Values, 3*p.Horizon)))
		cosines, squares := *got.DegreesOfFreedom, 0.0
		for j := 1.0; j <= cosines; j++ {
			projection := 0.0
			for window, influence := range influences {
				projection += math.Sqrt2 * math.Cos(math.Pi*j*(float64(window)+0.5)/float64(len(influences))) * influence
			}
			squares += projection * projection
		}
		if want := (distuv.StudentsT{Sigma: 1, Nu: cosines}).Quantile(0.975) * math.Sqrt(squares/cosines); !near(got.Cost.HalfWidth(), want, 1e-9) {
			t.Errorf("%d rows give ± %g, want ± %g", rows, got.Cost.HalfWidth(), want)
		}
	}
}

func TestWeightsFindNoGainOfTheLoggerOverItself(t *testing.T) {
	p := chain()
	p.Method, p.Horizon, p.Plan, p.Unchecked = loop.PDIS, 3, p.Logger, true
	if got := estimate(t, p, logged(t, p, 3000, 1)).Difference; got != (evaluation.Interval{}) {
		t.Errorf("the difference is %+v", got)
	}
}

func TestWeightsDoNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	robust, drawn := mild(0), mild(3)
	robust.Method, drawn.Resamples = loop.DR, 20
	for _, c := range []struct {
		problem loop.Problem
		log     evaluation.Blocks
	}{{robust, logged(t, robust, 20_000, 1)}, {mild(3), logged(t, robust, 20_000, 1)}, {drawn, panel(t, drawn, 600, 3)}} {
		runtime.GOMAXPROCS(1)
		want := estimate(t, c.problem, c.log)
		runtime.GOMAXPROCS(5)
		if got := estimate(t, c.problem, c.log); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v on five cores and %+v on one", c.problem.Method, got, want)
		}
	}
}
