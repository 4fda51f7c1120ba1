package loop_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/evaluation/memory/memorytest"
)

// inUnits is a log of units that share the clock.
func inUnits(t *testing.T, p loop.Problem, units, rows int) evaluation.Blocks {
	t.Helper()
	log := loggedEpisodes(t, p, units, rows, 1)
	for i := range log {
		log[i].Unit, log[i].Episode, log[i].Tick = i+1, 0, 0
	}
	return log
}

func TestMemoryBoundsTheHeap(t *testing.T) {
	for name, c := range map[string]struct {
		states, horizon, history, resamples int
		method                              loop.Method
		units, rows                         int
		// mostHeld is in MiB, where the test is also of how little is held.
		mostHeld int
		long     bool
	}{
		"few columns":                  {states: 2, units: 1, rows: 100_000},
		"10 columns":                   {states: 8, units: 1, rows: 100_000},
		"10 columns in units":          {states: 8, horizon: 10, units: 2000, rows: 12},
		"MIS":                          {states: 8, method: loop.MIS, units: 1, rows: 50_000},
		"FQE of 32 columns":            {states: 30, method: loop.FQE, units: 1, rows: 5000, long: true},
		"32 columns over a horizon":    {states: 30, horizon: 10, units: 400, rows: 12},
		"a history of 8 in 30 units":   {states: 30, history: 8, units: 30, rows: 256, mostHeld: 450, long: true},
		"a history of 8 in 10 columns": {states: 8, history: 8, units: 30, rows: 256},
		"a bootstrap of 2,000 draws":   {states: 8, method: loop.PDIS, horizon: 12, resamples: 2000, units: 200, rows: 13, long: true},
		"a bootstrap of 200 draws":     {states: 8, method: loop.PDIS, horizon: 12, units: 200, rows: 13},
		"PDIS over the longest steps":  {states: 8, method: loop.PDIS, horizon: loop.MaxHorizon, units: 1, rows: 20 * loop.MaxHorizon, long: true},
		"PDIS over 200 steps":          {states: 8, method: loop.PDIS, horizon: 200, units: 1, rows: 20 * 200},
	} {
		t.Run(name, func(t *testing.T) {
			if c.long {
				onlyWhenCalibrating(t)
			}
			p := chainOf(c.states)
			log := inUnits(t, p, c.units, c.rows)
			if p.Method, p.Horizon, p.Resamples = c.method, c.horizon, c.resamples; c.history > 0 {
				p.History = &c.history
			}
			if p.MinEffective = new(1.0); c.method == loop.PDIS {
				p.Plan = p.Logger
			}
			held, borrowed := memorytest.Peak(t.Context(), func(ctx context.Context) {
				if result, err := loop.Evaluate(ctx, p, log); err != nil || result.Estimate == nil {
					t.Errorf("%+v, %v", result.Certificate.Refusal, err)
				}
			})
			t.Logf("held %d MiB, allowed %d, borrowed %d", held>>20, p.Memory()>>20, borrowed>>20)
			if held > p.Memory()+borrowed || c.mostHeld > 0 && held>>20 > c.mostHeld {
				t.Error("that is too much")
			}
		})
	}
}

func TestSumsThatCannotFitAreRefused(t *testing.T) {
	p := chainOf(30)
	log := inUnits(t, p, 1000, 12)
	p.Horizon = 10
	_, err := loop.Evaluate(memory.WithReserve(t.Context(), memory.NewReserve(1<<20)), p, log)
	if fault, ok := errors.AsType[*evaluation.InputError](err); !ok || !strings.Contains(fault.Error(), "logs: passes the limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}
