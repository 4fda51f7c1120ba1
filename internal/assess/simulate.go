package assess

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/referents"
)

// A Simulation is a plan running on a stated plant.
type Simulation struct {
	*loop.Simulator
	// Columns names the values of a row.
	Columns []string
	// Step is the plan's period, or a second if it states none.
	Step time.Duration
}

// Simulate starts each run from the given states or, without any, from the loop's steady state.
func Simulate(ctx context.Context, store Store, plant, plan string, start []float64, random *rand.Rand) (*Simulation, error) {
	j := &Job{evaluation: &v1alpha1.PlanEvaluation{}}
	var (
		lookup referents.Lookup
		err    error
	)
	j.referents.Plant, err = store.PlantModel(ctx, plant)
	lookup.Note(err, "PlantModel", plant, "--plant")
	j.referents.Plan, err = store.Plan(ctx, plan)
	lookup.Note(err, "Plan", plan, "--plan")
	if err := lookup.Err(); err != nil {
		return nil, err
	}
	if j.referents.Plan.Decides() {
		return nil, &specError{"Plan", plan, "spec.decision", "cannot be simulated, since no resource states its rewards: name a feedback plan"}
	}
	p := j.problem()
	if len(start) > 0 {
		p.Initial = &loop.Law{Mean: start}
	}
	s := &Simulation{Columns: slices.Concat(p.States, p.Actions), Step: time.Second}
	if period := j.referents.Plan.Spec.Period; period != "" {
		if s.Step, err = time.ParseDuration(period); err != nil {
			return nil, &specError{"Plan", plan, "spec.period", err.Error()}
		}
	}
	s.Simulator, err = loop.NewSimulator(p, random)
	if input, ok := errors.AsType[*evaluation.InputError](err); ok && strings.HasPrefix(input.Field, "initial") {
		return nil, fmt.Errorf("--start: %s", input.Problem)
	}
	return s, j.locate(err)
}
