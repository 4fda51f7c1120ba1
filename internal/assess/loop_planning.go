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
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/referents"
)

// Design tries sizes of dither in place of that of e's logger, or a usual range if there are none. It reads no logs.
func Design(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, dithers []float64) ([]loop.DitherLevel, error) {
	j, err := resolve(ctx, store, e, nil)
	if err != nil {
		return nil, err
	}
	return j.family.design(ctx, j, dithers)
}

// A Simulation is a plan running on a stated plant.
type Simulation struct {
	*loop.Simulator
	// Columns names the values of a row: the states, the actions, and the dither of those that have any.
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
	return familyOf(j.referents.Plan).simulate(j, start, random)
}

func (loopFamily) simulate(j *Job, start []float64, random *rand.Rand) (_ *Simulation, err error) {
	p := j.loopProblem()
	if len(start) > 0 {
		p.Initial = &loop.Law{Mean: start}
	}
	s := &Simulation{Columns: slices.Concat(p.States, p.Actions), Step: time.Second}
	if period := j.referents.Plan.Spec.Period; period != "" {
		if s.Step, err = time.ParseDuration(period); err != nil {
			return nil, &specError{"Plan", j.referents.Plan.Name, "spec.period", err.Error()}
		}
	}
	s.Simulator, err = loop.NewSimulator(p, random)
	if input, ok := errors.AsType[*evaluation.InputError](err); ok && strings.HasPrefix(input.Field, "initial") {
		return nil, fmt.Errorf("--start: %s", input.Problem)
	}
	if err != nil {
		return nil, j.locate(err)
	}
	for _, action := range s.Dithered() {
		s.Columns = append(s.Columns, p.Actions[action]+looplog.DitherSuffix)
	}
	return s, nil
}

func (loopFamily) design(ctx context.Context, j *Job, dithers []float64) ([]loop.DitherLevel, error) {
	spec := j.evaluation.Spec
	switch {
	case spec.Cost == nil:
		return nil, j.fault("cost", "is required to price a dither: set at least one of q, r, linear and rate")
	case spec.TolerancePercent != nil:
		return nil, j.fault("tolerancePercent", "is a share of a cost that changes with the dither: to design, state spec.tolerance in its place")
	}
	p := j.loopProblem()
	p.Context = nil // Simulated logs have none.
	levels, err := loop.Design(ctx, p, dithers, spec.Tolerance)
	return levels, j.locate(err)
}

func (loopFamily) certify(j *Job, samples int) (Report, error) {
	c, err := loop.Certify(j.loopProblem(), samples)
	if err != nil {
		return Report{}, err
	}
	r := j.certified(loopCertification(c))
	r.Figures.EffectiveByHorizon = c.EffectiveByHorizon
	return r, nil
}
