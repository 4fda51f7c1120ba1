package decision_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
)

// A router in production picks one of two models at random. Would it be better to send the hard
// tasks to the large model, and all others to the small one?
func ExampleEvaluate() {
	success := map[string]map[string]float64{
		"easy": {"small": 0.9, "large": 0.8},
		"hard": {"small": 0.3, "large": 0.7},
	}
	random := rand.New(rand.NewPCG(1, 2))
	rows := make(decision.Rows, 10_000)
	for i := range rows {
		task, model := []string{"easy", "hard"}[random.IntN(2)], []string{"small", "large"}[random.IntN(2)]
		rows[i] = decision.Row{Context: []string{task}, Action: model, Propensity: 0.5}
		if random.Float64() < success[task][model] {
			rows[i].Reward = 1
		}
	}

	result, err := decision.Evaluate(context.Background(), decision.Problem{
		Context: []string{"task"},
		Plan: decision.Table{Entries: []decision.Entry{
			{When: map[string]string{"task": "hard"}, Action: "large"},
			{Action: "small"},
		}},
	}, rows)
	if err != nil {
		log.Fatal(err)
	}
	if refusal := result.Certificate.Refusal; refusal != nil {
		log.Fatal(refusal.Finding, " ", refusal.Remedy)
	}
	// The plan's true reward is 0.8, and the router's 0.675.
	reward := result.Estimate.Reward
	fmt.Printf("%s: %.2f (%.2f to %.2f), against %.2f in production\n",
		result.Certificate.Method, reward.Value, reward.Lower, reward.Upper, result.Estimate.Baseline)
	fmt.Println(result.Verdict(0))
	// Output:
	// SNIPS: 0.81 (0.80 to 0.82), against 0.68 in production
	// Favourable
}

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
