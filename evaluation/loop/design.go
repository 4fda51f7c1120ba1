package loop

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/plangate/plangate/evaluation"
)

// A DitherLevel is what one size of the logger's dither costs and buys.
type DitherLevel struct {
	// Dither is the standard deviation on each action.
	Dither float64
	// Cost is what the dither adds to the logger's cost a step.
	Cost float64
	// Difference is the plan's exact cost less the baseline's, which by default is the dithered logger.
	Difference float64
	// Rows is how many give a verdict on four logs in five, or 0 if Refusal says why none do or the
	// difference is at the tolerance.
	Rows    int
	Refusal *evaluation.Refusal
}

// trialRows is the length of the log that each level is tried on.
const trialRows = 20000

// Design tries sizes of dither in place of the stated logger's own, on the stated plant and with no logs.
// Without any, it tries a range around the spread of the plan's actions. Costs are exact, and the rows
// needed are scaled from the interval on one seeded, simulated log.
func Design(ctx context.Context, p Problem, dithers []float64, tolerance float64) ([]DitherLevel, error) {
	t, err := statedTask(p)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(p.requireLogger(), p.Cost.validateWeighs()); err != nil {
		return nil, err
	}
	quiet := t.logger.withNoise(scaled(0, t.logger.lasting().noise))
	if len(dithers) == 0 {
		dithers = t.usualDithers(quiet)
	}
	var levels []DitherLevel
	for _, dither := range dithers {
		level, err := t.tryDither(ctx, quiet, dither, tolerance)
		if err != nil {
			return nil, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// usualDithers are round numbers from a twentieth of the actions' spread to twice it.
func (t *task) usualDithers(quiet actor) (dithers []float64) {
	spread := 0.0
	for _, a := range []actor{t.plan, quiet} {
		if law, ok := closeLoop(t.layout, *t.plant, a.lasting()).stationary(); ok {
			for _, at := range t.actionsAt(0) {
				spread = max(spread, law.spread(at))
			}
		}
	}
	spread = cmp.Or(spread, 1)
	for decade := math.Floor(math.Log10(spread)) - 2; len(dithers) < 6; decade++ {
		for _, digit := range []float64{1, 2, 5} {
			if dither := digit * math.Pow(10, decade); dither >= spread/20 && len(dithers) < 6 {
				dithers = append(dithers, dither)
			}
		}
	}
	return dithers
}

func (t *task) tryDither(ctx context.Context, quiet actor, dither, tolerance float64) (DitherLevel, error) {
	if err := evaluation.NotNegative("dither", &dither); err != nil {
		return DitherLevel{}, err
	}
	logger := quiet.ditheredBy(t.actions, dither)
	simulator, err := t.simulator(logger, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		return DitherLevel{}, err
	}
	start, _ := t.statedStart(logger)
	w := t.statedModel(start, logger).world
	level := DitherLevel{
		Dither: dither, Cost: (w.value(logger, t.cost) - w.value(quiet, t.cost)) / float64(max(1, t.horizon)),
		Difference: w.value(t.plan, t.cost) - w.value(*cmp.Or(t.baseline, &logger), t.cost),
	}
	log, rows, err := t.trialLog(simulator)
	if err != nil {
		return level, err
	}
	p := t.problem
	p.Logger, p.MinEffective, p.History = nil, new(0.0), nil
	result, err := Evaluate(ctx, p, log)
	if level.Refusal = result.Certificate.Refusal; err != nil || level.Refusal != nil {
		return level, err
	}
	// The distance from the tolerance must be the quantile and then 0.84 standard errors more.
	const toDecide = 1.43
	d := result.Estimate.Difference
	reach := d.Upper - d.Value
	if level.Difference > tolerance {
		reach = d.Value - d.Lower
	}
	ratio := toDecide * reach / (level.Difference - tolerance)
	share := max(ratio*ratio, evaluation.CertifyingMargin*max(t.minEffective/result.Certificate.EffectiveSamples, fewestEpisodes*float64(t.horizon)/float64(rows)))
	level.Rows = evaluation.SamplesFor(share * float64(rows))
	return level, nil
}

// trialLog is one run or, from a stated initial law, episodes as long as the horizon.
func (t *task) trialLog(simulator *Simulator) (log evaluation.Blocks, rows int, err error) {
	rows = max(trialRows, 5*fewestEpisodes*t.horizon)
	if t.horizon == 0 || t.problem.Initial == nil {
		values, err := simulator.run(rows)
		return evaluation.Blocks{{Values: values}}, rows, err
	}
	for episode := 0; episode < rows/(t.horizon+1) && err == nil; episode++ {
		b := evaluation.Block{Episode: episode + 1, Tick: int64(episode * (t.horizon + 1))}
		b.Values, err = simulator.run(t.horizon + 1)
		log = append(log, b)
		simulator.Restart()
	}
	return log, rows, err
}
