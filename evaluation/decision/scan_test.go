package decision

import (
	"slices"
	"testing"
)

func TestAPanicOfTheAdderReachesTheScan(t *testing.T) {
	s := newScan(newTally(Problem{Plan: Scored{}}, ""), nil)
	s.adder.binning = nil
	rows := slices.Repeat(Rows{{Reward: 1, Propensity: 0.5}}, stepsAtOnce)
	if err := (rowLog{rows}).ScanBlocks(t.Context(), false, s.take); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("the panic was lost")
		}
	}()
	s.adding.Wait()
}
