package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
)

// followedMarket gates the pricer on a log that has only its header. Its grow function
// gives the log this many of the market's rows.
func followedMarket(t *testing.T) (s *scene, operator process, grow func(rows int)) {
	t.Helper()
	s, operator = gatedMarket(t)
	lines := slices.Collect(strings.Lines(s.example("logs.csv")))
	grow = func(rows int) { s.writeLog("logs.csv", strings.Join(lines[:1+rows], "")) }
	grow(0)
	s.apply(s.example("better.yaml", "  cost:", "  interval: 1s\n  cost:"))
	return s, operator, grow
}

func TestTheGateOpensByItselfAndStaysOpenAsTheLogGrows(t *testing.T) {
	t.Parallel()
	s, operator, grow := followedMarket(t)
	s.awaitEvaluation(better, "Reconciling=True AwaitingRows")
	grow(50)
	s.awaitEvaluation(better, "Reconciling=True TooFewEffectiveSamples")
	s.awaitRefusal(better, "is held")
	grow(3000)
	s.awaitAdmission(better)

	open := s.awaitGate(func(status v1alpha1.RolloutGateStatus) bool { return len(status.Allowed) == 1 })
	awaitRows := func(rows int64) {
		eventually(t, func() error {
			if read := s.awaitEvaluation(better, "Ready=True Favourable").Inputs.Logs.RowsRead; read != rows {
				return fmt.Errorf("read %d rows, want %d", read, rows)
			}
			return nil
		})
	}
	grow(3300)
	awaitRows(3300)
	operator.kill()
	grow(3600)
	s.startOperator()
	awaitRows(3600)
	if now := s.awaitGate(func(v1alpha1.RolloutGateStatus) bool { return true }); now.ResourceVersion != open.ResourceVersion {
		t.Errorf("the gate was written while the log grew: %+v", now.Status)
	}

	s.rollOut(better)
	s.awaitEvaluation(better, "Ready=True RolledOut")
	grow(4000)
	time.Sleep(2 * time.Second)
	if read := s.awaitEvaluation(better, "Ready=True RolledOut").Inputs.Logs.RowsRead; read != 3600 {
		t.Errorf("read %d rows, the candidate's own among them", read)
	}
}

func TestTheGateShutsWhenTheLogLosesItsStart(t *testing.T) {
	t.Parallel()
	s, _, grow := followedMarket(t)
	grow(3000)
	s.awaitAdmission(better)
	lines := slices.Collect(strings.Lines(s.example("logs.csv")))
	s.writeLog("logs.csv", strings.Join(slices.Delete(lines, 1, 100), ""))
	s.awaitEvaluation(better, "Stalled=True LogsRewritten")
	s.awaitRefusal(better, "LogsRewritten")
}
