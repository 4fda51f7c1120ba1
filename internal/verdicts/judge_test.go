package verdicts

import (
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

func TestOnlyTheChangeInHandIsJudged(t *testing.T) {
	said := func(from, to string, verdict v1alpha1.Verdict) gate.Evidence {
		return gate.Evidence{Change: v1alpha1.Change{From: from, To: to}, Verdict: verdict, Criterion: "cost"}
	}
	const good, bad = v1alpha1.VerdictFavourable, v1alpha1.VerdictUnfavourable
	for name, c := range map[string]struct {
		from, to, require string
		evidence          []gate.Evidence
		want              Decision
	}{
		"a pass":                   {"b", "c", "cost", []gate.Evidence{said("b", "c", good), said("a", "c", bad)}, Pass},
		"only the template has it": {"b", "c", "", nil, Hold},
		"another start":            {"b", "c", "", []gate.Evidence{said("a", "c", good)}, Hold},
		"another end":              {"b", "d", "", []gate.Evidence{said("b", "c", good)}, Hold},
		"one still running":        {"b", "c", "", []gate.Evidence{said("b", "c", good), said("b", "c", "")}, Hold},
		"one against":              {"b", "c", "", []gate.Evidence{said("b", "c", good), said("b", "c", bad)}, Fail},
		"a missing guardrail":      {"b", "c", "latency", []gate.Evidence{said("b", "c", good)}, Hold},
		"no revisions":             {"", "", "", nil, Hold},
		"going back":               {"b", "a", "", nil, Pass},
	} {
		g := &v1alpha1.RolloutGate{Status: v1alpha1.RolloutGateStatus{Live: "c", Arrival: v1alpha1.ArrivalUnapproved, History: []string{"c", "b", "a"}}}
		g.Spec.Mode = v1alpha1.ModeAudit
		if c.require != "" {
			g.Spec.Require = []v1alpha1.Requirement{{Criterion: c.require}}
		}
		if got, message := judge(g, v1alpha1.Change{From: c.from, To: c.to}, c.evidence, nil); got != c.want {
			t.Errorf("%s: %s (%s), want %s", name, got, message, c.want)
		}
	}
}
