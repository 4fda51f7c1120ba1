package loop

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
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
	problem, err := statedProblem(p)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(p.requireLogger(), p.requireLinear(), p.Cost.validateWeighs()); err != nil {
		return nil, err
	}
	quiet := problem.Logger.Undithered()
	if len(dithers) == 0 {
		dithers = usualDithers(problem, quiet)
	}
	var levels []DitherLevel
	for _, dither := range dithers {
		level, err := tryDither(ctx, p, problem, quiet, dither, tolerance)
		if err != nil {
			return nil, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// usualDithers are round numbers from a twentieth of the actions' spread to twice it.
func usualDithers(p *model.Problem, quiet model.Policy) (dithers []float64) {
	spread := 0.0
	for _, policy := range []model.Policy{p.Plan, quiet} {
		if law, ok := model.CloseLoop(p.Layout, *p.Plant, policy.Steady()).Stationary(); ok {
			for _, at := range p.ActionsAt(0) {
				spread = max(spread, law.Spread(at))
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

func tryDither(ctx context.Context, p Problem, problem *model.Problem, quiet model.Policy, dither, tolerance float64) (DitherLevel, error) {
	if err := evaluation.NotNegative("dither", &dither); err != nil {
		return DitherLevel{}, err
	}
	logger := ditheredLogger(quiet, dither)
	simulator, err := newSimulator(problem, p.Initial, logger, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		return DitherLevel{}, err
	}
	start, _ := statedStart(problem, p.Initial, logger)
	m := problem.StatedModel(start)
	level := DitherLevel{
		Dither: dither, Cost: (m.Value(logger, problem.Cost) - m.Value(quiet, problem.Cost)) / float64(max(1, problem.Horizon)),
		Difference: m.Value(problem.Plan, problem.Cost) - m.Value(*cmp.Or(problem.Baseline, &logger), problem.Cost),
	}
	log, rows, err := trialLog(simulator, problem.Horizon, p.Initial != nil)
	if err != nil {
		return level, err
	}
	needed := p.settings().Needed()
	p.Logger, p.MinEffective, p.History = nil, new(0.0), nil
	result, err := Evaluate(ctx, p, log)
	if err == nil && result.Certificate.Method == Replay {
		// The exact costs are those of the linear loop, so limits that bind must refuse.
		p.Method = Model
		result, err = Evaluate(ctx, p, log)
	}
	offerReplay(result.Certificate.Refusal)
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
	share := max(ratio*ratio, samplesize.Margin*max(needed/result.Certificate.EffectiveSamples, sums.FewestEpisodes*float64(problem.Horizon)/float64(rows)))
	level.Rows = evaluation.SamplesFor(share * float64(rows))
	return level, nil
}

// ditheredLogger gives a stated policy without dither the same one on every action, in its law too.
func ditheredLogger(quiet model.Policy, dither float64) model.Policy {
	law := *quiet.Stated
	law.Stages = slices.Clone(law.Stages)
	for i := range law.Stages {
		law.Stages[i].Covariance = linalg.ToRows(linalg.Scaled(dither*dither, linalg.Identity(len(law.Actions))))
	}
	logger := quiet.DitheredBy(len(law.Actions), dither)
	logger.Stated = &law
	return logger
}

// trialLog is one run or, from a stated initial law, episodes as long as the horizon.
func trialLog(simulator *Simulator, horizon int, episodic bool) (log evaluation.Blocks, rows int, err error) {
	rows = max(trialRows, 5*sums.FewestEpisodes*horizon)
	if horizon == 0 || !episodic {
		values, err := simulator.run(rows)
		return evaluation.Blocks{{Values: values}}, rows, err
	}
	for episode := 0; episode < rows/(horizon+1) && err == nil; episode++ {
		b := evaluation.Block{Episode: episode + 1, Tick: int64(episode * (horizon + 1))}
		b.Values, err = simulator.run(horizon + 1)
		log = append(log, b)
		simulator.Restart()
	}
	return log, rows, err
}
