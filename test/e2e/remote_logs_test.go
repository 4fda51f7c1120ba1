package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// bandit is a plan that always takes the action a, in the contexts that its table covers.
func bandit(table string) string {
	return fmt.Sprintf("{apiVersion: plangate.dev/v1alpha1, kind: Plan, metadata: {name: always-a}, spec: {decision: {table: [%s]}}}", table)
}

func banditEvaluation(name, url string) string {
	return fmt.Sprintf(`{apiVersion: plangate.dev/v1alpha1, kind: PlanEvaluation, metadata: {name: %s},
  spec: {planRef: {name: always-a}, logs: {url: %q, columns: {context: [tier]}}}}`, name, url)
}

// banditLog has a reward of 1 for one of two actions, in one context.
func banditLog(rewarded, tier string, pairs int) string {
	other := map[string]string{"a": "b", "b": "a"}[rewarded]
	return "reward,propensity,action,tier\n" + strings.Repeat(fmt.Sprintf("1,.5,%s,%s\n0,.5,%s,%[2]s\n", rewarded, tier, other), pairs)
}

func TestALogThatChangesUnderItsETagIsReadAgain(t *testing.T) {
	t.Parallel()
	type file struct {
		content  string
		modified time.Time
	}
	var served atomic.Pointer[file]
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"always"`)
		w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
		now := served.Load()
		http.ServeContent(w, r, "", now.modified, strings.NewReader(now.content))
	}))
	defer web.Close()
	s := newScene(t, shared(t))
	s.startOperator(allowLoopback)
	s.apply(bandit("{action: a}"))
	for name, changed := range map[string]file{
		"length": {banditLog("b", "free", 600), epoch},
		"time":   {banditLog("b", "free", 500), epoch.Add(time.Hour)},
	} {
		url := web.URL + "/" + name + ".csv"
		served.Store(&file{banditLog("a", "free", 500), epoch})
		s.apply(banditEvaluation(name+"-before", url))
		s.awaitEvaluation(name+"-before", "Ready=True Favourable")
		served.Store(&changed)
		s.apply(banditEvaluation(name+"-after", url))
		s.awaitEvaluation(name+"-after", "Stalled=True Unfavourable")
	}
}

func TestTheOperatorShowsNoCellOfARemoteLog(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, banditLog("a", "hush", 500)) }))
	defer web.Close()
	s := newScene(t, shared(t))
	operator := s.startOperator(allowLoopback)
	evaluation := banditEvaluation("remote", web.URL+"/log.csv")
	for _, c := range []struct{ table, condition string }{
		{"{when: {tier: free}, action: a}", "Stalled=True InvalidInput"},
		{"{when: {tier: free}, action: a}, {action: a}", "Stalled=True MissingSupport"},
		{"{action: a}", "Ready=True Favourable"},
	} {
		s.apply(bandit(c.table), evaluation)
		status, err := json.Marshal(s.awaitEvaluation("remote", c.condition))
		must(t, err)
		if shown := string(status) + s.kubectl("get", "events", "-o", "yaml") + operator.log(t); strings.Contains(shown, "hush") || !strings.Contains(string(status), "tier=(withheld)") {
			t.Errorf("with the table %s the operator shows %s", c.table, shown)
		}
		s.kubectl("delete", "planevaluation/remote", "plan/always-a")
	}
	if support := s.evaluate(bandit("{action: a}"), evaluation).Certificate.Support; len(support) != 1 || support[0].Context != "tier=hush" {
		t.Errorf("the CLI shows %+v", support)
	}
}
