package loop_test

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/evaluation/loop"
)

// chain is a loop of eight states in a row, with an action at each end.
func chain() loop.Problem { return chainOf(8) }

func chainOf(n int) loop.Problem {
	const m = 2
	diagonal := func(rows, columns int, value float64) [][]float64 {
		a := make([][]float64, rows)
		for i := range a {
			if a[i] = make([]float64, columns); i < columns {
				a[i][i] = value
			}
		}
		return a
	}
	plant := &loop.Plant{A: diagonal(n, n, 0.6), B: diagonal(n, m, 1), Noise: diagonal(n, n, 0.1)}
	for i := 1; i < n; i++ {
		plant.A[i][i-1] = 0.2
	}
	return loop.Problem{
		States: names("x", n), Actions: names("u", m), Plant: plant,
		Logger: loop.Policy{Gain: diagonal(m, n, -0.1), Covariance: diagonal(m, m, 0.3)},
		Plan:   loop.Policy{Gain: diagonal(m, n, -0.3)},
		Cost:   loop.Cost{Q: diagonal(n, n, 1), R: diagonal(m, m, 0.1)},
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, c := range []struct {
		problem loop.Problem
		rows    int
	}{{market(), 4000}, {chain(), 10_000}, {chain(), 2_000_000}} {
		log := logged(b, c.problem, c.rows, 1)
		for _, method := range []loop.Method{loop.Auto, loop.Model, loop.MIS} {
			p := c.problem
			p.Method = method
			b.Run(fmt.Sprintf("%dx%d/%s", c.rows, len(p.Columns()), method), func(b *testing.B) {
				for b.Loop() {
					evaluate(b, p, log)
				}
			})
		}
	}
}

func BenchmarkCertificate(b *testing.B) {
	p := chain()
	p.Method = loop.MIS
	for b.Loop() {
		if c, err := loop.Certify(p, 2_000_000); err != nil || !c.Certified() {
			b.Fatal(c, err)
		}
	}
}

func BenchmarkAnotherPlanOnASummedLog(b *testing.B) {
	p, cache := chain(), new(loop.Cache)
	log := logged(b, p, 2_000_000, 1)
	if _, err := cache.Evaluate(b.Context(), p, log); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		p.Plan.(loop.Policy).Gain[0][0] *= 0.9999
		if result, err := cache.Evaluate(b.Context(), p, log); err != nil || len(result.Checks) == 0 {
			b.Fatal(result, err)
		}
	}
}

func BenchmarkBootstrapOf400Units(b *testing.B) {
	for _, p := range []loop.Problem{market(), chain()} {
		// The plant and the logger are fitted, and the smoothing chosen, in each of the 200 draws.
		log := loggedEpisodes(b, p, 400, 13, 1)
		for i := range log {
			log[i].Unit, log[i].Tick = i+1, 0
		}
		p.Method, p.Horizon, p.MinEffective = loop.PDIS, 12, new(10.0)
		p.Plan, p.Plant, p.Logger = loop.Policy{Gain: p.Logger.(loop.Policy).Gain, Offset: p.Logger.(loop.Policy).Offset}, nil, nil
		b.Run(fmt.Sprint(len(p.Columns()), "columns"), func(b *testing.B) {
			for b.Loop() {
				if e := evaluate(b, p, log).Estimate; e == nil || e.Bootstrap.Resamples != 200 || e.Bootstrap.Refused > 0 {
					b.Fatalf("%+v", e)
				}
			}
		})
	}
}
