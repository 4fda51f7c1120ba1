package loop

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A finding is what one check saw.
type finding struct {
	passed bool
	// seen and remedy are whole sentences. A finding without the first is no check at all.
	seen, remedy string
	// relaxed, if not nil, is the comparison without the assumption, which the reported
	// intervals must hold.
	relaxed *evaluation.Comparison
	// from is the difference that relaxed is a shift from, if not Model's.
	from *float64
}

func passed(seen string) finding { return finding{passed: true, seen: seen} }

func failed(relaxed evaluation.Comparison, seen, remedy string) finding {
	return finding{seen: seen, remedy: remedy, relaxed: &relaxed}
}

// An audit runs the checks on one answer.
type audit struct {
	// study is the richest fit so far: it takes in the context once that is seen to matter.
	*study
	// plain is the study without the context.
	plain  *study
	method Method
	// read is the history that the method read.
	read int
	// own is the method's comparison, and model that of Model with the same history.
	own, model evaluation.Comparison
	radius     *evaluation.Interval
	// transients is the logger's lasting cost less the logs' mean, once that is seen to matter.
	transients float64
}

// The checks whose failure calls for other logs, and not for more of the same.
const (
	// DriftCheck fails when the plant or the logger changed within the log.
	DriftCheck = "Drift"
	// TimingCheck fails when actions are logged one row late.
	TimingCheck = "Timing"
)

// checks lists every check, in the order in which they run.
var checks = []struct {
	name string
	run  func(*audit, context.Context) (finding, error)
}{
	{"Stability", (*audit).checkStability},
	{"Context", (*audit).checkContext},
	{"Targets", (*audit).checkTargets},
	{"Memory", (*audit).checkMemory},
	{"Baseline", (*audit).checkBaseline},
	{DriftCheck, (*audit).checkDrift},
	{"Linearity", (*audit).checkLinearity},
	{"Noise", (*audit).checkNoise},
	{"Agreement", (*audit).checkAgreement},
	{"Outliers", (*audit).checkOutliers},
	{TimingCheck, (*audit).checkTiming},
}

// check widens a method's comparison to hold every relaxed fit.
func (s *study) check(ctx context.Context, method Method, own evaluation.Comparison, radius *evaluation.Interval) (evaluation.Comparison, []evaluation.Check, error) {
	a, widened := &audit{method: method, read: s.history, own: own, model: own, radius: radius}, own
	if method != Model {
		var err error
		if a.model, err = s.byModel(ctx, allRows, loggedBaseline); err != nil {
			return own, nil, err
		}
	}
	if !method.weighted() {
		widened.Difference = widened.Holding(a.model).Difference
	}
	// A relaxed fit is chosen by looking at the same rows, and rests on fewer of them, so it is
	// allowed half the error.
	strict := s.at(s.summary.view.seen.history)
	strict.level.Confidence = (1 + s.level.Confidence) / 2
	a.study, a.plain = strict, strict
	var results []evaluation.Check
	for _, check := range checks {
		f, err := check.run(a, ctx)
		if err != nil {
			return own, nil, err
		}
		switch {
		case f.seen == "":
			continue
		case !f.passed:
			widened = widened.Holding(*f.relaxed)
		case f.relaxed != nil:
			widened.Difference = widened.Holding(*f.relaxed).Difference
		}
		results = append(results, f.check(check.name, a.model.Difference.Value))
	}
	return widened, results, nil
}

func (f finding) check(name string, from float64) evaluation.Check {
	c := evaluation.Check{Name: name, Passed: f.passed, Message: f.seen}
	if f.passed {
		return c
	}
	if f.from != nil {
		from = *f.from
	}
	if shift := f.relaxed.Difference.Value - from; finite(shift) {
		c.Shift = &shift
		c.Message += fmt.Sprintf(" Allowing for it moves the difference by %+.3g.", shift)
	}
	if !f.relaxed.Bounded() {
		c.Message += " With that allowed for, these logs cannot bound the plan's cost or show its loop to be stable."
	}
	c.Message += " " + f.remedy
	return c
}

// noValue is the relaxed fit of an assumption that nothing can be estimated without.
func noValue() evaluation.Comparison {
	nothing := evaluation.Around(math.NaN(), 0)
	return evaluation.Comparison{Plan: nothing, Baseline: math.NaN(), Difference: nothing}
}
