package assess

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/sources"
)

// operatorStore reaches servers as the operator does.
type operatorStore struct{ Manifests }

func (operatorStore) Network() sources.Network {
	return sources.Network{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
}

// wantWithheld checks that a cell of a remote log is in the CLI's status and not in the operator's, which it returns.
func wantWithheld(t *testing.T, store Manifests, e *v1alpha1.PlanEvaluation, log, cell string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, log) }))
	defer server.Close()
	e.Spec.Logs.URL = server.URL + "/log.csv"
	status := func(of Store) string {
		text, err := json.Marshal(Evaluate(t.Context(), of, e).Status)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if own := status(store); !strings.Contains(own, cell) {
		t.Errorf("the CLI does not show %s: %s", cell, own)
	}
	shared := status(operatorStore{store})
	if strings.Contains(shared, cell) || !strings.Contains(shared, "(withheld)") {
		t.Errorf("the operator shows %s: %s", cell, shared)
	}
	return shared
}

func TestTheOperatorRepeatsNoCellOfARemoteLogOfDecisions(t *testing.T) {
	const sound = "1,.5,a,a|b,free\n0,.5,b,a|b,free\n"
	for name, c := range map[string]struct {
		rows, cell string
		// strict leaves the table without a default row.
		strict bool
		stays  string
	}{
		"a context without a row":     {rows: "1,.5,a,a|b,hush\n", cell: "hush", strict: true, stays: `column \"tier\"`},
		"a context with quotes":       {rows: `1,.5,a,a|b,"""\"" hush"` + "\n", cell: "hush", strict: true},
		"a list without the plan's":   {rows: "1,.5,hush,hush|hush2,free\n", cell: "hush"},
		"an action that is not open":  {rows: "1,.5,hush,a|b,free\n", cell: "hush"},
		"a propensity above 1":        {rows: "1,77.125,a,a|b,free\n", cell: "77.125"},
		"a propensity below 0":        {rows: "1,-77.125,a,a|b,free\n", cell: "77.125"},
		"a reward out of range":       {rows: "77.125,.5,a,a|b,free\n", cell: "77.125"},
		"the supports":                {rows: strings.Repeat(sound+strings.ReplaceAll(sound, "free", "hush"), 100), cell: "hush", stays: "tier=free"},
		"a context without support":   {rows: strings.Repeat(sound+"1,1,b,a|b,hush\n", 100), cell: "hush", stays: `action \"a\"`},
		"an action without support":   {rows: strings.Repeat("1,1,a,a|hush,free\n", 100), cell: "hush"},
		"a context that is spelt off": {rows: strings.Repeat(strings.ReplaceAll(sound, "free", "hush"), 100), cell: "hush", stays: "tier=free"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := &v1alpha1.Plan{}
			table := `{"decision": {"epsilon": 0.1, "table": [{"when": {"tier": "free"}, "action": "a"}, {"action": "a"}]}}`
			if err := json.Unmarshal([]byte(table), &plan.Spec); err != nil {
				t.Fatal(err)
			}
			if c.strict {
				plan.Spec.Decision.Table = plan.Spec.Decision.Table[:1]
			}
			e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{Logs: &v1alpha1.Logs{}, Reward: &v1alpha1.Reward{Max: new(1.0)}}}
			e.Spec.PlanRef.Name, e.Spec.Logs.Columns.Permitted = "next", "open"
			store := Manifests{Plans: map[string]*v1alpha1.Plan{"next": plan}}
			if status := wantWithheld(t, store, e, "reward,propensity,action,open,tier\n"+c.rows, c.cell); !strings.Contains(status, c.stays) {
				t.Errorf("the status lacks %s: %s", c.stays, status)
			}
		})
	}
}

func TestTheOperatorRepeatsNoWildValueOfARemoteLoop(t *testing.T) {
	store := Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
		Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": assesstest.Better()},
	}
	e := assesstest.Evaluation()
	e.Spec.Logs = &v1alpha1.Logs{}
	wantWithheld(t, store, e, assesstest.Log(1000)+"1000,7.7125e+99,0\n", "7.7125e+99")
}
