package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli"
)

const example = "../../examples/router/"

func TestTheExampleHasThisLog(t *testing.T) {
	if logged, err := os.ReadFile(example + "logs.csv"); err != nil || !bytes.Equal(logged, text()) {
		t.Errorf("logs.csv is not what go run ./hack/routerlog prints (error %v)", err)
	}
}

// truth is the mean quality and latency of a plan with these choices for easy and hard tasks.
func truth(easy, hard int, epsilon float64) (means [2]float64) {
	for i, m := range models {
		onEasy, onHard := (1-hardShare)*probability(i, easy, epsilon), hardShare*probability(i, hard, epsilon)
		means[0] += onEasy*m.quality["easy"] + onHard*m.quality["hard"]
		means[1] += (onEasy + onHard) * m.latency
	}
	return means
}

func TestTheExampleAgreesWithTheClosedForm(t *testing.T) {
	live := truth(greedy, greedy, epsilon)
	for file, c := range map[string]struct {
		means    [2]float64
		verdicts [2]v1alpha1.Verdict
	}{
		"better.yaml": {truth(0, 2, 0.15), [2]v1alpha1.Verdict{"Favourable", "Favourable"}},
		"slow.yaml":   {truth(2, 2, 0.15), [2]v1alpha1.Verdict{"Favourable", "Unfavourable"}},
	} {
		var out, errs bytes.Buffer
		cli.Run(t.Context(), []string{"evaluate", "-o", "json", "-f", example + file}, cli.Streams{Out: &out, Err: &errs})
		var list v1alpha1.PlanEvaluationList
		if err := json.Unmarshal(out.Bytes(), &list); err != nil || len(list.Items) != 2 {
			t.Fatalf("%s: %v\n%s%s", file, err, &out, &errs)
		}
		for _, e := range list.Items {
			i := map[string]int{"quality": 0, "latency": 1}[e.Spec.RolloutRef.Criterion]
			if e.Status.Verdict != c.verdicts[i] {
				t.Fatalf("%s is %q, want %s\n%s", e.Name, e.Status.Verdict, c.verdicts[i], &errs)
			}
			if d, want := e.Status.Difference, c.means[i]-live[i]; want < *d.Lower || want > *d.Upper {
				t.Errorf("%s: [%g, %g] misses the true difference of %g", e.Name, *d.Lower, *d.Upper, want)
			}
		}
	}
}
