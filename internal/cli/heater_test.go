package cli

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/manifest"
)

// heaterPair judges one controller from another's run. Its cost is the squared error, as that was measured.
const heaterPair = `
apiVersion: plangate.dev/v1alpha1
kind: PlantModel
metadata: {name: heater}
spec:
  states: [T1, T2]
  inputs: [SP1, SP2]
  actions: [Q1, Q2]
  actionLimits: [{action: Q1, min: 0, max: 100}, {action: Q2, min: 0, max: 100}]
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata: {name: heater}
spec:
  plantRef: {name: heater}
  planRef: {name: %q}
  cost: {q: [[2, 0], [0, 2]], targetInputs: [SP1, SP2]}
  logs: {path: %q, columns: {time: t}, where: {controller: [%q]}}
`

// Eight controllers ran on one board. Each of the six that worked is the logger in turn or, unless calibrating, only
// the worst and the best. With -v it prints the table of docs/calibration.md.
func TestReplayDecidesBetweenRealControllers(t *testing.T) {
	const ranAway = 100
	folder, _ := filepath.Abs("../../../shared/data/heater")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the heater logs are not in ../shared/data")
	}
	read := func(more string) manifest.Contents {
		contents, err := manifest.Read([]string{filepath.Join(folder, "tracking-plans.yaml"), "-"}, strings.NewReader(more))
		if err != nil {
			t.Fatal(err)
		}
		return contents
	}
	measured, plans := map[string]float64{}, read(fmt.Sprintf(heaterPair, "any", "any", "any")).Evaluations[0].Store.Plans
	for name, plan := range plans {
		measured[name], _ = strconv.ParseFloat(plan.Annotations["measured-squared-error"], 64)
	}
	squares, pairs, names := 0.0, 0.0, slices.Sorted(maps.Keys(plans))
	for _, logger := range names {
		if measured[logger] > ranAway || !assesstest.Calibrating() && logger != "augmented-pca" && logger != "constrained-ml-2" {
			continue
		}
		for _, plan := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == logger }) {
			e := read(fmt.Sprintf(heaterPair, plan, filepath.Join(folder, "closed-loop.csv"), plans[logger].Annotations["log-label"])).Evaluations[0]
			got, truth := assess.Evaluate(t.Context(), e.Store, e.Object), measured[plan]-measured[logger]
			if truth > ranAway {
				if got.Status.Verdict != v1alpha1.VerdictInfeasible || !strings.Contains(got.Finding, "unstable") {
					t.Errorf("%s ran away, yet on %s: %s", plan, logger, got.Finding)
				}
				continue
			}
			d, verdict, right := got.Status.Difference, got.Status.Verdict, v1alpha1.VerdictFavourable
			if truth > 0 {
				right = v1alpha1.VerdictUnfavourable
			}
			if verdict != right && (math.Abs(truth) > 1 || verdict != v1alpha1.VerdictInconclusive) {
				t.Fatalf("%s on %s measured %+.2f, and is %s: %s", plan, logger, truth, verdict, got.Finding)
			}
			squares, pairs = squares+(*d.Value-truth)*(*d.Value-truth), pairs+1
			t.Logf("| %s | %s | %+.2f | %+.2f | [%+.2f, %+.2f] | %s |", logger, plan, truth, *d.Value, *d.Lower, *d.Upper, verdict)
		}
	}
	rms := math.Sqrt(squares / pairs)
	if t.Logf("the RMS error over %.0f pairs is %.3f", pairs, rms); !(rms < 0.15) {
		t.Error("that is too much")
	}
}
