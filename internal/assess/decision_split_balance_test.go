package assess

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/tasks"
)

const secondsInDay = 86400

// A visit is a row of an experiment.
type visit struct {
	at, user, action int
	segment          string
}

// An experiment is a log that is stated to be split evenly, and in which action 1 earns 1 more.
type experiment struct {
	rows, users, days int
	// share is the chance of action 1, which is a half if it is nil.
	share func(visit) float64
	// sticky users keep their first action.
	sticky, untimed bool
	unit            string
	edit            func([]visit) []visit
}

func (x experiment) bucket(t *testing.T, seed uint64) *bucket {
	b, random := choiceShape{}.bucket(t), rand.New(rand.NewPCG(seed, 5))
	b.Plans["v2"].Spec = takesAll("1")
	b.Plans["split"] = &v1alpha1.Plan{Spec: v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{Table: []v1alpha1.DecisionRow{
		{Probabilities: map[string]float64{"0": 0.5, "1": 0.5}},
	}}}}
	b.e.Spec.LoggerRef, b.e.Spec.Logs.Columns.Unit = &v1alpha1.Reference{Name: "split"}, x.unit
	visits, arms := make([]visit, x.rows), map[int]int{}
	for i := range visits {
		v, share := visit{at: 19000*secondsInDay + i*x.days*secondsInDay/x.rows, user: random.IntN(x.users)}, 0.5
		if v.segment = []string{"desk", "phone", "tablet", "watch"}[v.user%4]; x.share != nil {
			share = x.share(v)
		}
		if random.Float64() < share {
			v.action = 1
		}
		if arm, seen := arms[v.user]; seen && x.sticky {
			v.action = arm
		}
		visits[i], arms[v.user] = v, v.action
	}
	if x.edit != nil {
		visits = x.edit(visits)
	}
	header, lines := "user,segment,action,reward", []string{}
	if !x.untimed {
		header += ",time"
	}
	for _, v := range visits {
		line := fmt.Sprintf("%d,%s,%d,%.3f", v.user, v.segment, v.action, float64(v.action)+random.Float64())
		if !x.untimed {
			line += fmt.Sprint(",", v.at)
		}
		lines = append(lines, line+"\n")
	}
	b.cut(header, lines, []int{len(lines) / 2})
	return b
}

// swinging is a share that lies above a half in some visits, and as far below in the others.
func swinging(by float64, above func(visit) bool) func(visit) float64 {
	return func(v visit) float64 {
		if above(v) {
			return 0.5 + by
		}
		return 0.5 - by
	}
}

func TestSharesThatAreRightOnlyOnTheWholeAllowNoPass(t *testing.T) {
	oddDays, byDay := func(v visit) bool { return v.at/secondsInDay%2 == 1 }, func(v visit) bool { return v.at%secondsInDay < secondsInDay/2 }
	bySegment := swinging(0.2, func(v visit) bool { return v.user%4 < 2 })
	for name, c := range map[string]struct {
		experiment
		says string
	}{
		"every other day":   {experiment{rows: 6000, users: 1e6, days: 14, share: swinging(0.1, oddDays)}, "vary through the log"},
		"without a time":    {experiment{rows: 6000, users: 1e6, days: 14, share: swinging(0.1, oddDays), untimed: true}, "vary through the log"},
		"by day, for years": {experiment{rows: 6001, users: 1e6, days: 9000, share: swinging(0.1, byDay)}, "vary through the log"},
		"as users arrive":   {experiment{rows: 6000, users: 3000, days: 14, share: swinging(0.2, byDay), sticky: true, unit: "user"}, "units got"},
		"by a segment":      {experiment{rows: 6000, users: 1e6, days: 14, share: bySegment}, `column "segment"`},
		"users by segment":  {experiment{rows: 6000, users: 1000, days: 14, share: bySegment, sticky: true, unit: "user"}, `column "segment"`},
		"sorted by it": {experiment{rows: 40000, users: 1e6, days: 14, share: swinging(0.1, func(v visit) bool { return v.user%4 < 2 }), edit: func(all []visit) []visit {
			slices.SortStableFunc(all, func(a, b visit) int { return strings.Compare(a.segment, b.segment) })
			return all
		}}, `column "segment"`},
		"no unit, but like one": {experiment{rows: 6000, users: 14, days: 14, share: swinging(0.4, func(v visit) bool { return v.user*5%14 < 7 })}, "state the logger's table by it"},
		"named as the unit": {
			experiment{rows: 6000, users: 16, days: 14, share: swinging(0.4, func(v visit) bool { return v.user < 8 }), unit: "user"}, "the units do not keep one action each",
		},
	} {
		got := c.bucket(t, 1).run(t, nil, 0)
		if got.Status.Verdict == v1alpha1.VerdictFavourable || !strings.Contains(got.Finding+got.Remedy.String(), c.says) {
			t.Errorf("%s: %s: %s %s", name, got.Status.Verdict, got.Finding, got.Remedy)
		}
	}
}

func TestAColumnThatFollowsFromTheActionHoldsUntilItIsSetAside(t *testing.T) {
	b := experiment{rows: 3000, users: 1e6, days: 14, edit: func(all []visit) []visit {
		for i, v := range all {
			all[i].segment = []string{"control", "treated"}[v.action]
		}
		return all
	}}.bucket(t, 1)
	if got := b.run(t, nil, 0); got.Status.Verdict == v1alpha1.VerdictFavourable || !strings.Contains(got.Remedy.String(), "logs.columns.ignore") {
		t.Errorf("%s: %s %s", got.Status.Verdict, got.Finding, got.Remedy)
	}
	b.e.Spec.Logs.Columns.Ignore = []v1alpha1.ColumnName{"segment"}
	if got := b.run(t, nil, 0); got.Status.Verdict != v1alpha1.VerdictFavourable {
		t.Errorf("set aside: %s: %s", got.Status.Verdict, got.Finding)
	}
}

func TestAColumnThatCannotBeReadHoldsUntilItIsSetAside(t *testing.T) {
	b := experiment{rows: 3000, users: 1e6, days: 14}.bucket(t, 1)
	clear(b.files)
	var lines strings.Builder
	for i, random := 0, rand.New(rand.NewPCG(1, 5)); i < 3000; i++ {
		action, device := random.IntN(2), `"phone"`
		if i == 2000 {
			device = `{"kind":"phone"}`
		}
		fmt.Fprintf(&lines, `{"device":%s,"action":%d,"reward":%.3f}`+"\n", device, action, float64(action)+random.Float64())
	}
	b.files["log.jsonl"] = lines.String()
	if got := b.run(t, nil, 0); got.Status.Verdict == v1alpha1.VerdictFavourable || !strings.Contains(got.Finding, `"device"`) {
		t.Errorf("%s: %s %s %v", got.Status.Verdict, got.Finding, got.Remedy, got.Err)
	}
	b.e.Spec.Logs.Columns.Ignore = []v1alpha1.ColumnName{"device"}
	if got := b.run(t, nil, 0); got.Status.Verdict != v1alpha1.VerdictFavourable {
		t.Errorf("set aside: %s: %s", got.Status.Verdict, got.Finding)
	}
}

func TestUsersWhoseActionBringsMoreRowsAreToldWhatWorks(t *testing.T) {
	for arm := range 2 {
		x := experiment{rows: 12000, users: 3000, days: 14, sticky: true, unit: "user", edit: func(all []visit) []visit {
			return append(all, slices.DeleteFunc(slices.Clone(all[len(all)/2:]), func(v visit) bool { return v.action != arm })...)
		}}
		got := x.bucket(t, 1).run(t, nil, 0)
		if !strings.Contains(got.Finding, fmt.Sprintf(`a unit that got "%d" has`, arm)) || !strings.Contains(got.Remedy.String(), "one row for each unit") {
			t.Errorf("%s: %s %s", got.Status.Verdict, got.Finding, got.Remedy)
		}
		seen := map[int]bool{}
		x.edit = func(all []visit) []visit {
			return slices.DeleteFunc(all, func(v visit) (again bool) {
				again, seen[v.user] = seen[v.user], true
				return again
			})
		}
		if got := x.bucket(t, 1).run(t, nil, 0); got.Status.Verdict != v1alpha1.VerdictFavourable {
			t.Errorf("with one row each: %s: %s", got.Status.Verdict, got.Finding)
		}
	}
}

func TestTrueSplitsAreSeldomDoubted(t *testing.T) {
	const seeds = 40
	for name, x := range map[string]experiment{
		"by row":               {rows: 3000, users: 600, days: 14},
		"by row, without time": {rows: 3000, users: 600, days: 14, untimed: true},
		"by row, with a unit":  {rows: 3000, users: 600, days: 14, unit: "user"},
		"by user":              {rows: 3000, users: 600, days: 14, unit: "user", sticky: true},
	} {
		borneOut := 0
		for seed := range uint64(seeds) {
			if slices.ContainsFunc(x.bucket(t, seed).run(t, nil, 0).Status.Checks, func(c v1alpha1.Check) bool { return c.Name == "SampleRatio" && c.Passed }) {
				borneOut++
			}
		}
		if borneOut < seeds-1 {
			t.Errorf("%s: only %d of %d were borne out", name, borneOut, seeds)
		}
	}
}

func TestShardsRefuseALogWithoutPropensitiesBeforeAnyIsSummed(t *testing.T) {
	b := experiment{rows: 300, users: 600, days: 14}.bucket(t, 1)
	j, err := Resolve(t.Context(), b, b.e)
	if err != nil {
		t.Fatal(err)
	}
	got := j.WithExecutor(onlyListing{b}, 2).SumsOnly().Run(t.Context())
	if !strings.Contains(got.Finding, "spec.logs: has no column of propensities") {
		t.Errorf("got %s %s", got.Finding, got.Remedy)
	}
}

func TestACacheForgetsThatALogLackedPropensities(t *testing.T) {
	cache := newCache()
	for _, logged := range []bool{false, true, false} {
		got := abTest(t, 0.25, 0.5, logged).run(t, cache, 0)
		if got.Status.Verdict != v1alpha1.VerdictFavourable || (got.Status.Inputs.Logger == "") != logged {
			t.Errorf("with propensities %v: %s, on the logger %q", logged, got.Finding, got.Status.Inputs.Logger)
		}
	}
}

// onlyListing is an executor that fails if it is asked for sums.
type onlyListing struct{ site Site }

func (e onlyListing) Do(ctx context.Context, task tasks.Task, take func(int, []byte) error) error {
	if !task.Listing {
		return errors.New("sums were asked for")
	}
	payload, err := Work(ctx, e.site, task.Content, 0)
	if err != nil {
		return err
	}
	return take(0, payload)
}
