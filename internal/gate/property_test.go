package gate_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

var verdicts = []v1alpha1.Verdict{favourable, favourable, favourable, favourable, unfavourable, inconclusive, infeasible, pending}

func pick[Item string | v1alpha1.Verdict](r *rand.Rand, items []Item) Item {
	return items[r.IntN(len(items))]
}

func TestNoSequenceOfEventsAdmitsARevisionWithoutAPass(t *testing.T) {
	revisions := strings.Fields("a b c d e f g h")
	passesSeen := 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		g, workload := newGate(), absent
		if seed%2 == 0 {
			g.Spec.Require = []v1alpha1.Requirement{{Criterion: "latency", MaxTolerance: new(1.0)}}
		}
		earned := map[string]bool{} // went live first, or with a pass
		for range 60 {
			evidence := make([]gate.Evidence, r.IntN(40))
			for i := range evidence {
				evidence[i] = says(pick(r, revisions), pick(r, revisions), pick(r, verdicts))
				evidence[i].Evaluation = strconv.Itoa(i)
				evidence[i].Criterion, evidence[i].Tolerance = pick(r, []string{"cost", "latency"}), float64(r.IntN(3))
			}
			hasPass := func(from, to string) bool {
				met := false
				for _, e := range evidence {
					if e.Change == (v1alpha1.Change{From: from, To: to}) {
						if e.Verdict != favourable {
							return false
						}
						met = met || g.Spec.Require == nil || e.Criterion == "latency" && e.Tolerance <= 1
					}
				}
				return met
			}
			switch r.IntN(8) {
			case 0:
				workload = absent
			case 1:
				workload = running("")
			case 2, 3:
				workload = running(pick(r, revisions))
			default:
				if allowed := g.Status.Allowed; len(allowed) > 0 {
					workload = running(allowed[0].To)
					earned[workload.Revision] = true
				}
			}
			if change := (v1alpha1.Change{From: g.Status.Live, To: workload.Revision}); change.From == "" ||
				hasPass(change.From, change.To) || slices.Contains(g.Status.Allowed, change) {
				earned[change.To] = true
			}

			g.Status = gate.Status(g, workload, evidence)
			s := g.Status
			for _, to := range revisions {
				allowed := slices.Contains(s.Allowed, v1alpha1.Change{From: s.Live, To: to})
				if allowed != (hasPass(s.Live, to) && !slices.Contains(s.History, to)) {
					t.Fatalf("seed %d: %s allowed is %t in %+v, given %+v", seed, to, allowed, s, evidence)
				}
			}
			if s.Live == "" {
				continue
			}
			passesSeen += len(s.Allowed)
			if slices.ContainsFunc(s.Allowed, func(c v1alpha1.Change) bool { return c.From != s.Live }) ||
				slices.ContainsFunc(s.History[1:], func(revision string) bool { return !earned[revision] }) ||
				s.Adopting || s.History[0] != s.Live || len(s.History) > 6 {
				t.Fatalf("seed %d: %+v admits too much", seed, s)
			}
			r.Shuffle(len(evidence), reflect.Swapper(evidence))
			if again := gate.Status(g, workload, evidence); !reflect.DeepEqual(again, s) {
				t.Fatalf("seed %d: the same inputs changed %+v to %+v", seed, s, again)
			}
		}
	}
	if passesSeen < 1000 {
		t.Errorf("only %d passes were drawn", passesSeen)
	}
}

func TestARefusalIsOneShortLineWhateverTheNames(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	text := func(length int) string {
		var b strings.Builder
		for range length {
			b.WriteString(pick(r, []string{"a", "\n", "\r", "\x1b", `"`, "%s", "é", "\u2028", "🙂"}))
		}
		return b.String()
	}
	longest := new(-1.23456e-300)
	for range 2000 {
		g, live := newGate(), text(1+r.IntN(128))
		g.Spec.Require = []v1alpha1.Requirement{{Criterion: text(63), MaxTolerance: longest}}
		held := gate.Status(g, running(live), []gate.Evidence{{
			Evaluation: strings.Repeat("e", 253),
			Change:     v1alpha1.Change{From: pick(r, []string{live, text(512)}), To: text(512)},
			Verdict:    pick(r, verdicts),
			Tolerance:  *longest,
			Difference: v1alpha1.Interval{Value: longest, Lower: longest, Upper: longest},
			Cause:      strings.Repeat("C", 1024),
		}}).Held
		if m := held[0].Message; len(m) > 640 || strings.ContainsFunc(m, func(c rune) bool { return c < ' ' || c > '~' }) {
			t.Fatalf("%d bytes: %q", len(m), m)
		}
	}
}
