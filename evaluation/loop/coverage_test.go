package loop_test

import (
	"testing"

	"github.com/plangate/plangate/evaluation/loop"
)

func TestIntervalsCoverTheExactCostOnTheMarket(t *testing.T) {
	for _, method := range []loop.Method{loop.MIS, loop.DR, loop.FQE, loop.PDIS} {
		t.Run(string(method), func(t *testing.T) {
			t.Parallel()
			p, rows := market(), 4000
			if method == loop.PDIS {
				p, rows = episodic(), 18000
			}
			// At a true coverage of 95 %, each lower bound fails at most 4 times in 1,000.
			logs, least, most := 100, 88, 99
			if calibrating {
				logs, least, most = 500, 460, 495
			} else if method == loop.PDIS {
				logs, least, most = 40, 34, 40
			}
			p.Method, p.ModelError = method, new(0.0)
			cost, covered := exactCost(p, p.Plan), 0
			for seed := range logs {
				if holds(estimate(t, p, sample(t, p, rows, seed)).Cost, cost) {
					covered++
				}
			}
			t.Logf("covered %d of %d", covered, logs)
			if covered < least || covered > most {
				t.Errorf("want %d to %d", least, most)
			}
		})
	}
}
