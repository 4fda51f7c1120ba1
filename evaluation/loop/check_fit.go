package loop

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/plangate/plangate/evaluation"
)

const (
	// fallback is the weight that a fit to some of the rows gives all the others, as a share of
	// its own. They settle what those rows do not show, and hardly matter in what they do.
	fallback = 0.02
	// disagreement is the number of standard errors by which two estimates may differ.
	disagreement = 2.5
)

// checkContext asks whether the context columns move the plant. If they do and the logger
// reads them, their effect passes for the action's.
func (a *audit) checkContext(ctx context.Context) (finding, error) {
	if len(a.problem.Context) == 0 {
		return finding{}, nil
	}
	joined := a.seeing(a.source.layout.withHistory(a.history))
	var others, columns []int
	for _, at := range joined.causes() {
		if column := joined.column(at); column >= a.observed() && column < joined.observed() {
			columns = append(columns, at)
		} else {
			others = append(others, at)
		}
	}
	gram, names := joined.view().gram(a.summary.total, allRows, maxLags), strings.Join(a.problem.Context, ", ")
	if !testMore(gram, others, columns, joined.nextStates()).rejects() {
		return passed(fmt.Sprintf("The context (%s) does not move the states.", names)), nil
	}
	a.study = joined
	relaxed, err := joined.byModel(ctx, allRows, loggedBaseline)
	return failed(relaxed, fmt.Sprintf("The context (%s) moves the states, and where the logger reads it, its effect passes for the action's.", names),
		"Add those columns to the plant model."), err
}

// checkTargets asks whether an input that is aimed at moves the plant too. Only logs with a
// dither of their own can tell: without it, the target is all that varies the action.
func (a *audit) checkTargets(ctx context.Context) (finding, error) {
	if a.targets == 0 || a.refuseUnexcited(MIS) != nil {
		return finding{}, nil
	}
	acting := a.at(a.history)
	acting.targets = 0
	gram := a.view().gram(a.summary.total, allRows, maxLags)
	if !misfitOf(gram, a.causes(), a.nextStates()).against(misfitOf(gram, acting.causes(), a.nextStates())).rejects() {
		return passed("The inputs that are targets do not move the states."), nil
	}
	relaxed, err := acting.byModel(ctx, allRows, loggedBaseline)
	return failed(relaxed, "An input that is a target also moves the states, which the fit leaves out.",
		"Log it twice under two names, and aim at only one of them."), err
}

// checkMemory asks whether steps further back than the method read still move the plant.
func (a *audit) checkMemory(ctx context.Context) (finding, error) {
	read, deepest := a.read, a.deepestUseful(maxLags)
	if a.method.weighted() {
		read = 0
	}
	if deepest <= read {
		return passed(fmt.Sprintf("The runs are too short to test for memory beyond %s.", steps(read))), nil
	}
	if !a.remembers(read, deepest) && read == a.history {
		f := passed(fmt.Sprintf("Beyond a history of %s, the past (tested to %s) does not move the plant.", steps(read), steps(deepest)))
		if read == 0 {
			return f, nil
		}
		// Memory fades and does not end. Its tail is too faint to test, yet it adds up.
		relaxed, err := a.at(min(deepest, 2*read+2)).byModel(ctx, allRows, loggedBaseline)
		f.relaxed = &relaxed
		return f, err
	}
	relaxed, err := a.at(deepest).byModel(ctx, allRows, loggedBaseline)
	return failed(relaxed, fmt.Sprintf("The plant remembers more than a history of %s, as it does with a slow actuator, a noisy sensor or a lasting disturbance.", steps(read)),
		fmt.Sprintf("Log the missing quantity as a state, or set history, up to %d, with the method Auto.", MaxHistory)), err
}

func steps(count int) string {
	if count == 1 {
		return "1 step"
	}
	return fmt.Sprintf("%d steps", count)
}

// checkLinearity asks whether the plant responds alike near the centre of the logs and far from it.
func (a *audit) checkLinearity(ctx context.Context) (finding, error) {
	v, total := a.view(), a.summary.total
	whole, inner := v.gram(total, allRows, maxLags), v.gram(total, rowSet{innerRow: 1}, maxLags)
	if min(inner.At(0, 0), whole.At(0, 0)-inner.At(0, 0)) < float64(2*a.size()) {
		return passed("Too few rows lie near the centre, or far from it, to test the plant's linearity."), nil
	}
	if coefficients, _ := testSplit(whole, inner, a.causes(), a.nextStates(), 1); !coefficients.rejects() {
		return passed("The plant responds alike to small and to large states and actions."), nil
	}
	relaxed, err := a.byModel(ctx, rowSet{innerRow: 1, everyRow: fallback / 2}, loggedBaseline)
	return failed(relaxed, "The plant responds differently near the centre of the logs and far from it, as it does when an actuator saturates.",
		"Log nearer to where the plan will run, or log the action that was really applied."), err
}

// checkBaseline asks whether the logs' mean cost is what the logger costs. It is not when
// the logs are full of transients, which the plan's average cost does not pay for.
func (a *audit) checkBaseline(ctx context.Context) (finding, error) {
	// Where slow inputs leave the logger unknown, only many starts are worth the doubt: the
	// jackknife sees a few.
	unknown := a.inputs > 0 && a.horizon == 0 && a.logger == nil && a.summary.runs < fewestClusters
	if a.baseline != nil || unknown {
		return finding{}, nil
	}
	gap, err := a.jackknife(a.evidence(a.summary.groups, allRows)).Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		w, _ := a.fittedWorld(e)
		return modelledBaseline(a.task, w, e), meanLoggedCost(e)
	})
	if err != nil {
		return finding{}, err
	}
	if math.Abs(gap.Difference.Value) <= disagreement*gap.DifferenceError {
		f := passed("The logs' mean cost is what the logger costs on the fitted plant.")
		// A gap too small to show can still tip a verdict, and where there is none this is free.
		if !a.method.weighted() {
			f.relaxed = new(a.model)
			f.relaxed.Difference = a.model.Difference.Moved(-gap.Difference.Value)
		}
		return f, nil
	}
	relaxed, err := a.byModel(ctx, allRows, modelledBaseline)
	if !gap.Bounded() {
		return failed(relaxed, "The logger's loop is too near to unstable for the logs' mean cost to be its lasting cost.",
			"Log a longer steady period, name the policy in production as the baseline, or set a horizon."), err
	}
	a.transients = gap.Difference.Value
	return failed(relaxed, fmt.Sprintf("The logs' mean cost is %.4g, but the logger costs %.4g on the fitted plant, as when episodes start far from where they settle or actions were clipped.", gap.Baseline, gap.Plan.Value),
		"Set a horizon to compare from the same starts, or name the policy in production as the baseline."), err
}

// checkAgreement sets against Model an estimate that trusts more: the weights, which trust the
// stated plant and logger, or FQE, which takes a few lags to describe the inputs.
func (a *audit) checkAgreement(context.Context) (finding, error) {
	if !a.method.weighted() && (a.method == Model || a.inputs == 0) {
		return finding{}, nil
	}
	planGap, gap := a.own.Plan.Value-a.model.Plan.Value, a.own.Difference.Value-a.model.Difference.Value
	if math.Abs(planGap) <= disagreement*math.Hypot(a.own.PlanError, a.model.PlanError) &&
		math.Abs(gap) <= disagreement*max(a.own.DifferenceError, a.own.PlanError) && a.model.Bounded() {
		return passed(fmt.Sprintf("%s agrees with the plant fitted to the logs.", a.method)), nil
	}
	f := failed(a.model, fmt.Sprintf("%s puts the plan's cost at %.4g and the plant fitted to the logs at %.4g, as when the stated dynamics or logger are out of date, or an input moves slowly.",
		a.method, a.own.Plan.Value, a.model.Plan.Value), "Use the method Auto.")
	f.from = &a.own.Difference.Value
	return f, nil
}

// checkOutliers asks whether the answer rests on the few rows that the plant misses by far.
func (a *audit) checkOutliers(ctx context.Context) (finding, error) {
	count := a.view().count(a.summary.total, outlyingRow, 0, maxLags)
	if count == 0 {
		return passed("No row is outlying."), nil
	}
	// The episodes' costs cannot be taken apart by row, so over a horizon the logger is modelled.
	logger := loggedBaseline
	if a.horizon > 0 {
		logger = modelledBaseline
	}
	with, _ := a.statistic(a.fittedWorld, logger)(a.whole())
	relaxed, err := a.byModel(ctx, rowSet{everyRow: 1, outlyingRow: -1}, logger)
	if d := relaxed.Difference; relaxed.Bounded() && d.Lower <= a.model.Difference.Value && a.model.Difference.Value <= d.Upper {
		return passed(fmt.Sprintf("The %.0f outlying rows do not carry the answer.", count)), err
	}
	return failed(relaxed, fmt.Sprintf("A few rows carry the answer: in %.0f of %d transitions the state jumps by more than %d times its usual noise, and with them the plan costs %.4g, without them %.4g.",
		count, a.summary.transitions, outlierDistance, with, relaxed.Plan.Value),
		"If they are faults of a sensor, empty those cells. If they are real, log longer, so that they are not few."), err
}

// checkTiming asks whether each row holds the action that led to its state, not the one
// taken in it. Actions then seem to do nothing, and the cheapest plan seems the best.
func (a *audit) checkTiming(context.Context) (finding, error) {
	if a.deepestUseful(1) == 0 {
		return finding{}, nil
	}
	v := a.view().withHistory(1)
	l, gram := v.seen, v.gram(a.summary.total, allRows, maxLags)
	now, before := l.observedAt(0), l.observedAt(1)
	onNext := testMore(gram, l.known(), l.actionsAt(0), l.nextStates())
	onOwn := testMore(gram, append(append([]int{0}, before...), l.actionsAt(1)...), l.actionsAt(0), now[:l.states])
	readsBefore := testMore(gram, append([]int{0}, now...), before, l.actionsAt(0))
	// A delay or a controller's memory can look the same, but then earlier actions show an effect.
	deep := a.view().withHistory(a.deepestUseful(mostChosenHistory))
	var actions []int
	states := []int{0}
	for lag := range deep.seen.history + 1 {
		states, actions = append(states, deep.seen.observedAt(lag)...), append(actions, deep.seen.actionsAt(lag)...)
	}
	ever := testMore(deep.gram(a.summary.total, allRows, maxLags), states, actions, deep.seen.nextStates())
	if onNext.rejects() || ever.rejects() || !onOwn.rejects() || !readsBefore.rejects() {
		return passed("Each action is logged in the row of the state that it was taken in."), nil
	}
	return failed(noValue(), "The action seems to be logged one row late: it explains the state in its own row, and no later one.",
		"Log each action in the row of the state that it was chosen from: move the action columns up by one row."), nil
}
