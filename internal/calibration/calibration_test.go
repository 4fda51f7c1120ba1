package calibration

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/plangate/plangate/internal/assess/assesstest"
)

// The quick subset has too few logs to measure a rate closely. It catches a check that has
// stopped working, which lets a third or more of the logs through.
var quick = Settings{Logs: assesstest.Cases(20, 60), TruthSteps: 400_000}

// The evaluations hold little and allocate much, so collecting less often saves time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

func TestTheDefaultMeetsItsTargetsOnAQuickSubset(t *testing.T) {
	names := []string{
		"as modelled", "slow actuator", "noise grows with the action", "gain rises 40 %", "gain jumps at 90 %",
		"logger changed at 70 %", "logger reads a context column", "episodes start far from the target", "daily load",
	}
	if assesstest.Calibrating() {
		// Its half-width lies so near its target that only the larger subset measures it well enough.
		names = append(names, "3,000 episodes of 5 steps")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			s := scenario(t, name)
			rows, err := Measure(t.Context(), s, s.Judges(s.Exact), quick)
			if err != nil {
				t.Fatal(err)
			}
			t.Log(rows[0].Line())
			for _, miss := range Misses(rows, 3) {
				t.Error(miss)
			}
		})
	}
}

func TestAMethodWithoutChecksMissesTheTargets(t *testing.T) {
	rows, err := Measure(t.Context(), scenario(t, "gain rises 40 %"), []Judge{FQE}, quick)
	if err != nil {
		t.Fatal(err)
	}
	if rows[0].Judge = Default.Name; len(Misses(rows, 3)) != 2 {
		t.Errorf("%s misses only %q", rows[0].Line(), Misses(rows, 3))
	}
}

func TestTheEqualPlansCostWhatTheLoggerDoes(t *testing.T) {
	s := scenario(t, "as modelled")
	// The market's logger costs 0.468, by the Lyapunov equation.
	for _, c := range s.candidates(quick.TruthSteps) {
		if baseline := c.cost - c.difference; math.Abs(baseline-0.468) > 0.005 || c.equal && math.Abs(c.difference) > 1e-4 {
			t.Errorf("%s costs %g against %g", c.name, c.cost, baseline)
		}
	}
}

func scenario(t *testing.T, name string) Scenario {
	t.Helper()
	all := Scenarios(Loops[0])
	i := slices.IndexFunc(all, func(s Scenario) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no scenario %q", name)
	}
	return all[i]
}

func TestDecisionsMeetTheTargetsOnAQuickSubset(t *testing.T) {
	for _, b := range Bandits() {
		if b.looks > 0 {
			continue
		}
		row, err := b.Measure(t.Context(), Settings{Logs: assesstest.Cases(40, 100)})
		if err != nil {
			t.Fatal(err)
		}
		for _, miss := range Misses([]Row{row}, 3) {
			t.Error(miss)
		}
	}
}
