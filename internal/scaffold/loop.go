package scaffold

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// A loopDraft is a start on a question, with only the digits that matter. Its logger has a
// covariance only if the user has stated one, and its refusal is that of its own plan.
type loopDraft struct {
	loop.Draft
	// Named says that LoggerName is from the log.
	LoggerName string
	Named      bool
	// DitherColumns are those that the log has.
	DitherColumns []string
	// LacksEvidence says that nothing tells which of the actions' movement was deliberate.
	LacksEvidence bool
}

// OnlyLogger reports whether the plan is the logger without its dither.
func (d loopDraft) OnlyLogger() bool {
	return slices.EqualFunc(d.Plan.Gain, d.Logger.Gain, slices.Equal)
}

// Delayed reports whether any action has a dead time.
func (d loopDraft) Delayed() bool {
	return slices.ContainsFunc(d.DeadTimes, func(steps int) bool { return steps > 0 })
}

func (d loopDraft) warning(inputs []string) string {
	var warnings []string
	r := d.Refusal
	if r != nil {
		warnings = append(warnings, fmt.Sprintf("this log cannot evaluate the starting plan (%s). %s %s", r.Reason, r.Finding, r.Remedy))
	}
	if d.LacksEvidence && (r == nil || r.Reason != evaluation.NoExcitation) {
		warnings = append(warnings, "no plan can pass yet, since nothing says which of the actions' movement was deliberate. "+
			"Add --dither with the standard deviation of the logger's dither or, if the actions were a test signal, --randomised.")
	}
	if len(inputs) > 0 && (d.LacksEvidence || r != nil && r.Reason == evaluation.NoExcitation) {
		warnings = append(warnings, "a set point that moves will do in place of a dither. If an input is one, name it in cost.targetInputs, and make that state's target 0.")
	}
	return strings.Join(warnings, "\nAlso, ")
}

func draftLoop(ctx context.Context, source objects.Source, o Options) (d loopDraft, err error) {
	log := looplog.New(source, looplog.Columns{
		Observed: slices.Concat(o.States, o.Inputs), Actions: o.Actions, Time: o.Time, Unit: o.Unit, Episode: o.Episode, Where: o.Where,
	})
	read, err := log.Read(ctx, func(rows evaluation.Log) error {
		return looplog.WithRowCache(rows, func(rows evaluation.Log) (err error) {
			d = loopDraft{DitherColumns: slices.DeleteFunc(log.Dither(), func(name string) bool { return name == "" })}
			if d.Draft, err = fit(ctx, withoutDither{rows, len(o.States) + len(o.Inputs), len(d.DitherColumns), len(o.Actions)}, o); err != nil {
				return err
			}
			if slices.Max(slices.Concat(d.Cost.Q...)) == 0 {
				return &objects.InputError{Source: source.Name, Problem: "has no state that changes, so there is nothing to fit; use a longer log, or name other states"}
			}
			return d.try(ctx, rows, loop.Problem{States: o.States, Inputs: o.Inputs, Actions: o.Actions, Dither: log.Dither(), Randomised: o.Randomised})
		})
	})
	if err != nil {
		return loopDraft{}, err
	}
	d.LacksEvidence = !o.Randomised && o.Dither == nil && len(d.DitherColumns) == 0
	d.LoggerName = o.Name + "-logger"
	if d.Logger.Covariance == nil || read.Plan == "" {
		return d, nil
	}
	// The rows that are read are those of the Plan in loggerRef.
	if d.LoggerName, d.Named = read.Plan, true; len(validation.IsDNS1123Subdomain(read.Plan)) > 0 || read.Plan == o.Name+"-next" {
		return loopDraft{}, fmt.Errorf("the log says that Plan %q wrote it, which cannot be the logger's name here; log a Plan's own name, or choose another --name", read.Plan)
	}
	return d, nil
}

// fit drafts from a log, and gives the logger only the dither that is stated.
func fit(ctx context.Context, log evaluation.Log, o Options) (loop.Draft, error) {
	d, err := loop.NewDraft(ctx, o.States, o.Inputs, o.Actions, log)
	if err != nil {
		return d, err
	}
	observed := len(o.States) + len(o.Inputs)
	sizes := make([]float64, observed+len(o.Actions))
	err = log.Scan(ctx, func(b evaluation.Block) error {
		for i, x := range b.Values {
			if at := i % len(sizes); math.Abs(x) > sizes[at] {
				sizes[at] = math.Abs(x)
			}
		}
		return nil
	})
	d = roundDraft(d, sizes[:observed], sizes[observed:])
	for i, l := range d.Limits {
		d.Limits[i] = roundLimit(l, sizes[observed+slices.Index(o.Actions, l.Action)])
	}
	d.Logger.Covariance = nil
	for i, spread := range o.Dither {
		d.Logger.Covariance = append(d.Logger.Covariance, make([]float64, len(o.Dither)))
		d.Logger.Covariance[i][i] = toDigits(spread*spread, 12)
	}
	return d, err
}

// try evaluates the draft as it will be written. It drops the dynamics if they are in the way.
func (d *loopDraft) try(ctx context.Context, log evaluation.Log, p loop.Problem) error {
	if d.Refusal != nil {
		return nil
	}
	if p.Plant, p.Limits, p.Plan, p.Cost = d.Plant, d.Limits, d.Plan, d.Cost; d.Logger.Covariance != nil {
		p.Logger = d.Logger
	}
	var sums loop.Cache
	stated, err := sums.Evaluate(ctx, p, log)
	if d.Refusal = stated.Certificate.Refusal; err != nil || d.Refusal == nil || p.Plant == nil {
		return err
	}
	p.Plant = nil
	fitted, err := sums.Evaluate(ctx, p, log)
	if reason := d.Refusal.Reason; fitted.Certificate.Certified() || reason == evaluation.PlanUnstable || reason == evaluation.LoggerUnstable {
		d.Plant, d.Refusal = nil, fitted.Certificate.Refusal
	}
	return err
}

// withoutDither is a log less the dither columns, which lie between its observed ones and its actions.
type withoutDither struct {
	log                        evaluation.Log
	observed, dithers, actions int
}

func (w withoutDither) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	var values []float64
	return w.log.Scan(ctx, func(b evaluation.Block) error {
		values = values[:0]
		for row := range slices.Chunk(b.Values, w.observed+w.dithers+w.actions) {
			values = append(append(values, row[:w.observed]...), row[w.observed+w.dithers:]...)
		}
		b.Values = values
		return visit(b)
	})
}
