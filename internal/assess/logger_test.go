package assess

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

// writtenBy gives a bucket 30000 rows for either family, of which each Plan writes an equal share in turn.
func (b *bucket) writtenBy(plans ...string) {
	const rows = 30000
	random, lines := rand.New(rand.NewPCG(5, 6)), strings.Split(assesstest.Log(rows), "\n")[1:rows+1]
	for i := range lines {
		lines[i] += fmt.Sprintf(",%c,0.5,%.3f,%s\n", 'a'+random.IntN(2), random.Float64(), plans[i*len(plans)/rows])
	}
	b.cut("time,level,valve,action,propensity,reward,plangate_plan", lines, []int{12000, 21000})
}

func TestALogIsOnePlans(t *testing.T) {
	from := func(revision string) func(*v1alpha1.PlanEvaluationSpec) {
		return func(s *v1alpha1.PlanEvaluationSpec) { s.RolloutRef = &v1alpha1.RolloutRef{From: revision} }
	}
	unstated := func(s *v1alpha1.PlanEvaluationSpec) { s.LoggerRef = nil }
	where := func(plans ...string) func(*v1alpha1.PlanEvaluationSpec) {
		return func(s *v1alpha1.PlanEvaluationSpec) {
			s.Logs.Where = map[string]v1alpha1.CellValues{"plangate_plan": plans}
		}
	}
	type changes = []func(*v1alpha1.PlanEvaluationSpec)
	for name, c := range map[string]struct {
		plans   []string
		changes changes
		// The rows that are kept, and their Plan or what the error says.
		kept int64
		says string
	}{
		"one":                {[]string{"v0"}, changes{unstated}, 30000, "v0"},
		"none":               {[]string{""}, nil, 30000, ""},
		"across rollouts":    {[]string{"v0", "v1", "v2"}, nil, 10000, "v1"},
		"the live revision":  {[]string{"v0", "live"}, changes{unstated, from("live")}, 15000, "live"},
		"chosen":             {[]string{"v0", "v1"}, changes{unstated, where("v0")}, 15000, "v0"},
		"two":                {[]string{"v0", "v1"}, changes{unstated}, 0, `"v0" in 15000 rows, "v1" in 15000 rows, and a log must be one Plan's; set logs.where: {plangate_plan: ["v1"]}`},
		"many":               {strings.Split("fedcba", ""), changes{unstated}, 0, `"d" in 5000 rows, other Plans in 10000,`},
		"partly unnamed":     {[]string{"", "v1"}, nil, 0, `"v1" in 15000 rows, no Plan in 15000,`},
		"another":            {[]string{"v0"}, nil, 0, `"v0" in 30000 rows, and not "v1"`},
		"another chosen":     {[]string{"v0", "v1"}, changes{where("v0")}, 0, `"v0" in 15000 rows, and not "v1"`},
		"two chosen":         {[]string{"v0", "v1"}, changes{where("v0", "v1")}, 0, `set logs.where: {plangate_plan: ["v1"]}`},
		"not the live one's": {[]string{"v1"}, changes{from("live")}, 0, "Plan v1 wrote the log, and a pass replaces revision live"},
	} {
		for _, family := range []string{"loop", "decisions"} {
			t.Run(name+"/"+family, func(t *testing.T) {
				b := newBucket(t)
				if b.writtenBy(c.plans...); family == "decisions" {
					b.e.Spec.PlantRef, b.e.Spec.Cost = v1alpha1.Reference{}, nil
					b.Plans["v2"].Spec = v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{Table: []v1alpha1.DecisionRow{{Probabilities: map[string]float64{"a": 1}}}}}
				}
				for _, change := range c.changes {
					change(&b.e.Spec)
				}
				want := b.run(t, nil, 0)
				if c.kept == 0 && (want.Err == nil || !strings.Contains(want.Finding, c.says)) {
					t.Fatalf("%s\nwant %s", want.Finding, c.says)
				}
				if read := want.Status.Inputs.Logs; c.kept > 0 && (want.Err != nil || read.RowsKept != c.kept || read.Plan != c.says) {
					t.Fatalf("%s\nread %+v", want.Finding, read)
				}
				wantSame(t, b.run(t, newCache(), 0), want)
				wantSame(t, b.run(t, nil, 3), want)
			})
		}
	}
}

func TestAFollowedLogWaitsForTheLoggersRows(t *testing.T) {
	b := newBucket(t)
	b.follow()
	b.writtenBy("v0")
	wantState(t, b.run(t, nil, 0).Status, "Reconciling", v1alpha1.ReasonAwaitingRows, `and not "v1"`)
}

func TestAHoldNamesThePlanThatTheLogNames(t *testing.T) {
	b := newBucket(t)
	b.writtenBy("v1")
	stated := b.e.Spec.LoggerRef
	b.e.Spec.LoggerRef = nil
	wantState(t, b.run(t, nil, 0).Status, "Stalled", "Inconclusive", `Add loggerRef: {name: "v1"}`)
	b.e.Spec.LoggerRef = stated
	if r := b.run(t, nil, 0); r.Status.Verdict != v1alpha1.VerdictFavourable || r.Status.Evidence != "StatedLogger" {
		t.Errorf("on the evidence %q: %s", r.Status.Evidence, r.Finding)
	}
}
