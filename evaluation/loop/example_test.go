package loop_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

func ExampleEvaluate() {
	// A tank's level follows x' = 0.8 x + u + noise. The pump in production corrects it gently, with
	// a random dither. Each row of the log is the state, that dither and then the action.
	var rows []float64
	level, random := 0.0, rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		dither := 0.3 * random.NormFloat64()
		pump := -0.1*level + dither
		rows = append(rows, level, dither, pump)
		level = 0.8*level + pump + 0.5*random.NormFloat64()
	}

	// Would a firmer gain have cost less? The plant and the logger are fitted to the log.
	result, err := loop.Evaluate(context.Background(), loop.Problem{
		States:  []string{"level"},
		Actions: []string{"pump"},
		Dither:  []string{"pump_dither"},
		Plan:    loop.Policy{Gain: [][]float64{{-0.6}}},
		Cost:    loop.Cost{Q: [][]float64{{1}}, R: [][]float64{{0.1}}},
	}, evaluation.Blocks{{Values: rows}})
	if err != nil {
		log.Fatal(err)
	}
	if refusal := result.Certificate.Refusal; refusal != nil {
		log.Fatal(refusal.Finding, " ", refusal.Remedy)
	}

	e := result.Estimate
	fmt.Println(result.Verdict(0), "by", result.Certificate.Method)
	fmt.Printf("the plan costs %.2f a step, and the logs %.2f\n", e.Cost.Value, e.Baseline)
	fmt.Printf("the difference is within [%.2f, %.2f]\n", e.Difference.Lower, e.Difference.Upper)
	// Output:
	// Favourable by FQE
	// the plan costs 0.15 a step, and the logs 0.33
	// the difference is within [-0.21, -0.15]
}

func ExampleCertify() {
	// How many rows would it take to evaluate a plan on this tank? No log is needed yet.
	p := loop.Problem{
		States:  []string{"level"},
		Actions: []string{"pump"},
		Plant:   &loop.Plant{A: [][]float64{{0.8}}, B: [][]float64{{1}}, Noise: [][]float64{{0.25}}},
		Logger:  loop.Policy{Gain: [][]float64{{-0.1}}, Covariance: [][]float64{{0.09}}},
		Plan:    loop.Policy{Gain: [][]float64{{-0.6}}},
	}
	for _, rows := range []int{50, 5000} {
		c, err := loop.Certify(p, rows)
		if err != nil {
			log.Fatal(err)
		}
		if c.Certified() {
			fmt.Printf("%d rows: %.0f effective samples under %s\n", rows, c.EffectiveSamples, c.Method)
		} else {
			fmt.Printf("%d rows: %s\n", rows, c.Refusal.Reason)
		}
	}
	// Output:
	// 50 rows: TooFewEffectiveSamples
	// 5000 rows: 3319 effective samples under FQE
}
