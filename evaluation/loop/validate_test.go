package loop_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

func TestBadInputIsNamedByItsField(t *testing.T) {
	schedule := loop.Schedule{Offsets: [][]float64{{0}, {0}}}
	for field, change := range map[string]func(*loop.Problem){
		"states":                   func(p *loop.Problem) { p.States = names("x", loop.MaxVariables) },
		"plant.a":                  func(p *loop.Problem) { p.Plant.A = p.Plant.A[:1] },
		"plant.b[1]":               func(p *loop.Problem) { p.Plant.B[1] = nil },
		"plant.noise":              func(p *loop.Problem) { p.Plant.Noise = [][]float64{{1, 0.5}, {0.4, 1}} },
		"initial.covariance":       func(p *loop.Problem) { p.Initial = &loop.Law{Covariance: [][]float64{{1e-12, 2}, {2, 1e12}}} },
		"logger.policy.covariance": func(p *loop.Problem) { p.Logger = loop.Policy{Covariance: [][]float64{{-1}}} },
		"plan.policy.offset[0]":    func(p *loop.Problem) { p.Plan = loop.Policy{Offset: []float64{math.NaN()}} },
		"plan.schedule.gains[1]":   func(p *loop.Problem) { p.Plan = loop.Schedule{Gains: [][][]float64{{{0, 0}}, {{0, 0}, {0, 0}}}} },
		"method":                   func(p *loop.Problem) { p.Plan, p.Method = schedule, loop.MIS },
		"horizon":                  func(p *loop.Problem) { p.Horizon = loop.MaxHorizon + 1 },
		"cost":                     func(p *loop.Problem) { p.Cost = loop.Cost{} },
		"cost.targets":             func(p *loop.Problem) { p.Plan, p.Cost.Targets = schedule, [][]float64{{0, 0}, {0, 0}} },
		"modelError":               func(p *loop.Problem) { p.ModelError = new(-1.0) },
		"confidence":               func(p *loop.Problem) { p.Confidence = new(95.0) },
		"logs":                     func(*loop.Problem) {},
	} {
		p := market()
		change(&p)
		_, err := loop.Evaluate(t.Context(), p, evaluation.Blocks{})
		if input, ok := errors.AsType[*evaluation.InputError](err); !ok || input.Field != field {
			t.Errorf("error is %v, want one for %s", err, field)
		}
	}
}

// wild draws numbers that strain arithmetic.
func wild(random *rand.Rand, rows, columns int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], []float64{0, 0, 1, -1, 0.3, 1e-200, 1e200, random.NormFloat64()}[random.IntN(8)])
		}
	}
	return m
}

func TestWildNumbersNeverPanicOrPassWithoutBounds(t *testing.T) {
	seeds := 15 // Each length of log meets each kind of number once.
	if calibrating {
		seeds = 30
	}
	for name, base := range everyMethod() {
		for seed := range seeds {
			random, p := seeded(seed), base
			log := sample(t, p, []int{12, 60, 900}[seed%3], seed)
			switch seed / 3 % 5 {
			case 0:
				p.Plant = &loop.Plant{A: wild(random, 2, 2), B: wild(random, 2, 1)}
			case 1:
				p.Plan = loop.Policy{Gain: wild(random, 1, 2), Offset: wild(random, 1, 1)[0]}
			case 2:
				p.Logger = loop.Policy{Gain: wild(random, 1, 2), Covariance: [][]float64{{math.Abs(wild(random, 1, 1)[0][0])}}}
			case 3:
				copy(log[0].Values, wild(random, 1, 6)[0])
			default:
				for _, b := range log {
					for i := 0; i < len(b.Values); i += 3 {
						b.Values[i] = 7
					}
				}
			}
			p.MinEffective = new(0.0)
			_, _ = loop.Certify(p, 1000) // It must not panic; whether it takes the problem is beside the point.
			result, err := loop.Evaluate(t.Context(), p, log)
			if err == nil && result.Verdict(0) == evaluation.Favourable && !(result.Estimate.Difference.HalfWidth() < math.Inf(1)) {
				t.Errorf("%s, seed %d: passed with %+v", name, seed, result.Estimate)
			}
		}
	}
}
