// Command marketlog prints examples/market/logs.csv: the market under the plan pricer-v1.
package main

import (
	"log"
	"math/rand/v2"
	"os"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/hack/internal/csvlog"
)

const rows = 4000

func main() {
	values, err := loop.Simulate(loop.Problem{
		States:  []string{"imbalance", "backlog"},
		Actions: []string{"incentive"},
		Plant: &loop.Plant{
			A:     [][]float64{{0.85, 0.15}, {0.25, 0.75}},
			B:     [][]float64{{-0.6}, {-0.2}},
			Noise: [][]float64{{0.05, 0}, {0, 0.03}},
		},
		Plan: loop.Policy{Gain: [][]float64{{0.3, 0.2}}, Offset: []float64{0.1}, Covariance: [][]float64{{0.25}}},
	}, rows, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		log.Fatal(err)
	}
	format := csvlog.Format{Columns: []string{"imbalance", "backlog", "incentive"}, Step: 1, Decimals: 4}
	if _, err := os.Stdout.Write(format.Text(values)); err != nil {
		log.Fatal(err)
	}
}
