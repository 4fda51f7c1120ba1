package decision

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
)

const (
	// supportLevel is the chance that sound logs are refused for their mean weight, overall or
	// in any context.
	supportLevel = 0.001
	// slack is how far from 1 a mean weight may be, as rounded propensities make it, before it
	// refuses. A smaller shortfall is counted at the worst reward instead.
	slack = 0.01
	// rowsPerAction is how many rows a context needs, for each action logged in it, before an
	// action's absence means that the logger does not take it.
	rowsPerAction = 20
	mostSupports  = 8
)

// A coverage sums single steps' weights, whose mean is the plan's probability on the actions that
// the logger can take.
type coverage struct {
	Rows, Weights, Squares, Propensities float64
	// Forgone sums the plan's probability of other actions in the rows where the logger had no
	// choice. That much is missing for certain.
	Forgone float64
}

func (c *coverage) add(weights, propensities []float64) {
	sum, squares, chances := c.Weights, c.Squares, c.Propensities
	for i, weight := range weights {
		sum, squares, chances = sum+weight, squares+weight*weight, chances+propensities[i]
		if propensities[i] == 1 {
			c.Forgone += 1 - weight
		}
	}
	c.Rows, c.Weights, c.Squares, c.Propensities = c.Rows+float64(len(weights)), sum, squares, chances
}

func (c *coverage) join(o coverage) {
	*c = coverage{c.Rows + o.Rows, c.Weights + o.Weights, c.Squares + o.Squares, c.Propensities + o.Propensities, c.Forgone + o.Forgone}
}

func (c coverage) mean() float64 { return c.Weights / c.Rows }

func (c coverage) variance() float64 { return max(0, c.Squares/c.Rows-c.mean()*c.mean()) }

// shortfall is how far the mean weight is below 1, if that is more than chance explains, and else 0.
// A mean falls short whenever a large weight happens not to be drawn, so the variance allows for the
// missing share as weights as large as any seen.
func (c coverage) shortfall(largest, standardErrors float64) float64 {
	missing := 1 - c.mean()
	variance := c.variance() + missing*max(largest, c.Rows/c.Propensities)
	if missing > 0 && missing*missing*c.Rows > standardErrors*standardErrors*variance {
		return missing
	}
	return c.Forgone / c.Rows
}

func (c coverage) excessive(standardErrors float64) bool {
	excess := c.mean() - 1
	// Few rows may by chance all be heavy, and show no spread.
	return excess > slack && excess*excess*c.Rows > standardErrors*standardErrors*max(c.variance(), c.Squares/c.Weights-1)
}

const remedySupport = "Have the policy in production explore: let it take each action of the plan with some probability, such as 5 %, and log the probability of the action that it took."

// refuseUnsupported refuses a plan that acts where the logger does not, and probabilities that cannot
// be right.
func (s *side) refuseUnsupported() *evaluation.Refusal {
	if s.situations.overall.Weights == 0 {
		return &evaluation.Refusal{
			Reason:  evaluation.MissingSupport,
			Finding: "The plan gives every logged action a probability of 0, so the logs show nothing that it would do.",
			Remedy:  "Check that the plan spells the actions as the logs do. " + remedySupport,
		}
	}
	for _, in := range s.situations.list {
		if action, share := in.neverLogged(); share > 0 {
			return &evaluation.Refusal{
				Reason: evaluation.MissingSupport,
				Finding: fmt.Sprintf("%s the plan takes the action %s %.3g%% of the time, and in %.0f rows the logger never did.",
					s.where(in), quoted(s.shown(action)), 100*share, in.Rows),
				Remedy: remedySupport,
			}
		}
	}
	// The context with the most missing says most, and without one the whole log speaks.
	largest, standardErrors := s.Histogram.quantile(1), s.standardErrors()
	for _, in := range append(s.weakest(), &situation{coverage: s.situations.overall}) {
		if refusal := s.refuseMean(in, largest, standardErrors); refusal != nil {
			return refusal
		}
	}
	return s.refuseUnseenContext()
}

// refuseUnseenContext refuses a table with a row for a context that the logs never show, while
// other contexts fall to its default row. If the logs only spell it differently, the plan evaluated
// is not the one that would run.
func (s *side) refuseUnseenContext() *evaluation.Refusal {
	table := s.situations.table
	if table == nil {
		return nil
	}
	unused := table.unused(s.situations.columns)
	defaulted := slices.IndexFunc(s.situations.list, func(in *situation) bool { return len(in.chosen.columns) == 0 })
	if len(unused) == 0 || defaulted < 0 {
		return nil
	}
	return &evaluation.Refusal{
		Reason: evaluation.MissingSupport,
		Finding: fmt.Sprintf("The plan's table has a row for %s, which applies to no logged row, while rows with %s fall to its default.",
			unused[0], s.name(s.situations.list[defaulted])),
		Remedy: "Spell the context as the logs do, log a period in which it occurs, or give each logged context a row of its own.",
	}
}

func (s *side) standardErrors() float64 {
	return -distuv.UnitNormal.Quantile(supportLevel / 2 / float64(len(s.situations.list)))
}

func (s *side) refuseMean(in *situation, largest, standardErrors float64) *evaluation.Refusal {
	if missing := in.shortfall(largest, standardErrors); missing > slack && in.Rows >= min(rowsPerAction, s.situations.overall.Rows) {
		return &evaluation.Refusal{
			Reason: evaluation.MissingSupport,
			Finding: fmt.Sprintf("%s about %.0f%% of what the plan does is something that the logger never does: the mean weight over %.0f rows is %.3g, and should be 1.",
				s.where(in), 100*missing, in.Rows, in.mean()),
			Remedy: remedySupport,
		}
	}
	if in.excessive(standardErrors) {
		return &evaluation.Refusal{
			Reason:  evaluation.WrongProbabilities,
			Finding: fmt.Sprintf("%s the mean weight over %.0f rows is %.3g, and true probabilities cannot make it more than 1.", s.where(in), in.Rows, in.mean()),
			Remedy:  "Log the propensity at the time of the decision, and score the plan's probability of the logged action, not of its own favourite. Keep rows whatever their action.",
		}
	}
	return nil
}

// missing is the share of the plan that the logs are known not to cover.
func (s *side) missing() float64 {
	byContext, largest, standardErrors := 0.0, s.Histogram.quantile(1), s.standardErrors()
	for _, in := range s.weakest() {
		byContext += in.shortfall(largest, standardErrors) * in.Rows / s.situations.overall.Rows
	}
	return max(byContext, s.situations.overall.shortfall(largest, standardErrors))
}

func (s *side) name(of *situation) string {
	return describe(s.situations.columns, of.context, func(label string) string { return clipped(s.shown(label)) })
}

func (s *side) where(in *situation) string {
	if len(in.context) == 0 {
		return "Over all the logs,"
	}
	return fmt.Sprintf("Where %s,", s.name(in))
}

// neverLogged is the action that a table takes most often here though the logger never did, with
// that share, if there are rows enough to say so.
func (in *situation) neverLogged() (action string, share float64) {
	if in.Rows < float64(rowsPerAction*len(in.logged)) {
		return "", 0
	}
	shares := map[string]float64{}
	for _, m := range in.menus {
		for candidate, probability := range m.probabilities {
			shares[candidate] += probability * m.Rows / in.Rows
		}
	}
	for _, logged := range in.logged {
		delete(shares, logged)
	}
	for _, candidate := range slices.Sorted(maps.Keys(shares)) {
		if shares[candidate] > share {
			action, share = candidate, shares[candidate]
		}
	}
	return action, share
}

// rank compares two figures to seven digits. Rounding depends on how a log was cut, and must not break a tie.
func rank(a, b float64) int { return cmp.Compare(float32(a), float32(b)) }

// weakest lists the contexts that have rows, lowest mean weight first.
func (s *side) weakest() []*situation {
	if len(s.situations.columns) == 0 {
		return nil
	}
	list := slices.DeleteFunc(slices.Clone(s.situations.list), func(in *situation) bool { return in.Rows == 0 })
	slices.SortStableFunc(list, func(a, b *situation) int { return rank(a.mean(), b.mean()) })
	return list
}

func (s *side) supports() (supports []Support) {
	weakest := s.weakest()
	for _, in := range weakest[:min(len(weakest), mostSupports)] {
		supports = append(supports, Support{Context: s.name(in), Rows: int(in.Rows), MeanWeight: in.mean()})
	}
	return supports
}

func (s *side) weights() Weights {
	h := s.Histogram
	return Weights{
		Mean: s.situations.overall.mean(), MeanError: math.Sqrt(s.situations.overall.variance() / max(1, s.situations.overall.Rows-1)),
		Median: h.quantile(0.5), P90: h.quantile(0.9), P99: h.quantile(0.99), Max: h.quantile(1), Octaves: h.octaves(),
	}
}
