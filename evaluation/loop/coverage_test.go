package loop_test

import (
	"testing"

	"github.com/plangate/plangate/evaluation/loop"
)

func TestIntervalsCoverTheExactCostOnTheMarket(t *testing.T) {
	const logs = 500
	for _, method := range []loop.Method{loop.MIS, loop.DR, loop.FQE, loop.PDIS} {
		t.Run(string(method), func(t *testing.T) {
			t.Parallel()
			p, rows := market(), 4000
			if method == loop.PDIS {
				p, rows = episodic(), 18000
			}
			p.Method, p.ModelError = method, new(0.0)
			cost, covered := exactCost(p, p.Plan), 0
			for seed := range logs {
				if holds(estimate(t, p, sample(t, p, rows, seed)).Cost, cost) {
					covered++
				}
			}
			t.Logf("covered %d of %d", covered, logs)
			if covered < logs*92/100 || covered > logs*99/100 {
				t.Error("want 92 to 99 %")
			}
		})
	}
}
