package calibration

import (
	"math"
	"slices"
	"testing"
)

func TestABetterRouterPassesAndTheTruthIsWhatItsLogShows(t *testing.T) {
	const logs, leastPower = 30, 0.9
	all := Bandits()
	b := all[slices.IndexFunc(all, func(b Bandit) bool { return b.Name == "router: nothing changes" })]
	row, err := b.Measure(t.Context(), Settings{Logs: logs})
	if err != nil {
		t.Fatal(err)
	}
	if least := leastPower - 2*math.Sqrt(leastPower*(1-leastPower)/logs); row.Power() < least || row.Coverage() < least {
		t.Error(row.Line())
	}
}
