package decision_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
)

func ExampleTally() {
	ctx, p := context.Background(), decision.Problem{Plan: decision.Scored{}}
	day := slices.Repeat(decision.Rows{
		{Reward: 1, Propensity: 0.5, Scores: [2]float64{0.8}},
		{Reward: 0, Propensity: 0.5, Scores: [2]float64{0.2}},
	}, 500)

	monday, err := decision.Sum(ctx, p, day)
	if err != nil {
		log.Fatal(err)
	}
	tuesday, err := decision.Sum(ctx, p, day)
	if err != nil {
		log.Fatal(err)
	}
	both, err := monday.Join(tuesday)
	if err != nil {
		log.Fatal(err)
	}
	result, err := both.Evaluate(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows: %.2f, %s\n", result.Rows, result.Estimate.Reward.Value, result.Verdict(0))
	// Output: 2000 rows: 0.80, Favourable
}
