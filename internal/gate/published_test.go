package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

func publishing(revision string, copies map[string]gate.Copies) gate.Workload {
	workload := running(revision)
	workload.Copies = copies
	return workload
}

func TestAPublishedPassIsForOnePlan(t *testing.T) {
	for name, c := range map[string]struct {
		b        gate.Copies
		baseline v1alpha1.Digest
		refusal  string
	}{
		"new":                  {gate.Copies{Plan: "B"}, "", ""},
		"already published":    {gate.Copies{Plan: "B", ConfigMap: "B", Claimed: "B"}, "A", ""},
		"no such Plan":         {gate.Copies{}, "", "is of another plan"},
		"the name is in use":   {gate.Copies{Plan: "B", ConfigMap: "X"}, "", "new name"},
		"another gate has it":  {gate.Copies{Plan: "B", Claimed: "X"}, "", "new name"},
		"a recreated baseline": {gate.Copies{Plan: "B"}, "X", "has a baseline"},
	} {
		g, e := newGate(), says("a", "b", favourable)
		g.Spec.PlanFrom.Published, e.Plan, e.Baseline = true, "B", c.baseline
		workload := publishing("a", map[string]gate.Copies{"a": {Plan: "A"}, "b": c.b})
		g.Status = gate.Status(g, workload, nil)
		s := gate.Status(g, workload, []gate.Evidence{e})
		want := []v1alpha1.Publication{{Revision: "a", Digest: "A"}}
		if c.refusal == "" {
			want = append(want, v1alpha1.Publication{Revision: "b", Digest: "B"})
		} else if len(s.Held) != 1 || !strings.Contains(s.Held[0].Message, c.refusal) {
			t.Errorf("%s: held %v, want %q", name, s.Held, c.refusal)
		}
		if !slices.Equal(s.Published, want) || len(s.Allowed) != len(want)-1 {
			t.Errorf("%s: published %v and allowed %v", name, s.Published, s.Allowed)
		}
	}
}

func TestThereIsNoWayBackToAConfigMapThatWasReplaced(t *testing.T) {
	g, e := newGate(), says("a", "b", favourable)
	g.Spec.PlanFrom.Published, e.Plan = true, "B"
	copies := map[string]gate.Copies{"a": {Plan: "A", ConfigMap: "A"}, "b": {Plan: "B"}}
	for _, revision := range []string{"a", "b"} {
		g.Status = gate.Status(g, publishing(revision, copies), []gate.Evidence{e})
	}
	copies["a"] = gate.Copies{Plan: "X", ConfigMap: "X"}
	if after := gate.Status(g, publishing("b", copies), nil).History; len(g.Status.History) != 2 || !slices.Equal(after, []string{"b"}) {
		t.Errorf("the history went from %v to %v", g.Status.History, after)
	}
}
