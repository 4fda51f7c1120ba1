package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/cli"
)

const example = "../../examples/autoscaler/"

func TestTheExampleHasThisLog(t *testing.T) {
	if logged, err := os.ReadFile(example + "logs.csv"); err != nil || !bytes.Equal(logged, text()) {
		t.Errorf("logs.csv is not what go run ./hack/autoscalerlog prints (error %v)", err)
	}
}

// trueCost is the example's cost a step under a tuning, over 2,000 days.
func trueCost(kp, ki float64) (cost float64) {
	values := simulate(loop.PIDLoop{Setpoint: 60, Kp: kp, Ki: ki, Bias: 20, Dither: 0.7}, 2000)
	for i := 3; i < len(values); i += 3 {
		miss, replicas, change := values[i]-60, values[i+2], values[i+2]-values[i-1]
		cost += 0.1*miss*miss/2 + 0.2*replicas + 0.5*change*change/2
	}
	return cost / float64(len(values)/3-1)
}

func TestTheExampleAgreesWithADirectSimulation(t *testing.T) {
	live := trueCost(-0.05, -0.015)
	for file, c := range map[string]struct {
		kp, ki  float64
		verdict v1alpha1.Verdict
	}{
		"better.yaml": {-0.15, -0.05, v1alpha1.VerdictFavourable},
		"worse.yaml":  {-0.03, -0.008, v1alpha1.VerdictUnfavourable},
	} {
		var out, errs bytes.Buffer
		cli.Run(t.Context(), []string{"evaluate", "-o", "json", "-f", example + "autoscaler.yaml", "-f", example + file}, cli.Streams{Out: &out, Err: &errs})
		var e v1alpha1.PlanEvaluation
		if err := json.Unmarshal(out.Bytes(), &e); err != nil || e.Status.Verdict != c.verdict {
			t.Fatalf("%s: want %s, got %v\n%s%s", file, c.verdict, err, &out, &errs)
		}
		truth, d := trueCost(c.kp, c.ki)-live, e.Status.Difference
		if d.Lower == nil || d.Upper == nil {
			t.Fatalf("%s: the difference has no interval:\n%s", file, &out)
		}
		t.Logf("%s: simulated %.4g, estimated %.4g in [%.4g, %.4g]", file, truth, *d.Value, *d.Lower, *d.Upper)
		if truth < *d.Lower || truth > *d.Upper {
			t.Errorf("%s: the interval misses the simulated difference", file)
		}
	}
}
