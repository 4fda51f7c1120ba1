package certificate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
	"github.com/plangate/plangate/evaluation/decision/internal/series"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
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
	// suspect is how many standard errors a table's mean weight may fall short before that counts at the worst reward.
	suspect = 2.5
	// clusterLevel is the chance that independent rows are taken for clustered ones.
	clusterLevel = 0.01
	// leastVariance is that of weights which differ by more than rounding.
	leastVariance = 1e-9
)

// Support is how well a log covers the actions of one plan.
type Support struct {
	contexts *contexts.Index
	show     func(label string) string
	// margins are the rows that share the value of one context column, where there are several.
	margins []margin
	// largest is the largest weight, and standardErrors is how many of those chance may explain, were the rows independent.
	largest, standardErrors float64
	// designEffect is how many rows are worth one independent row.
	designEffect float64
}

// NewSupport reads a plan's sums, and its mean weights in each division of the log into groups. In what it writes,
// each label of the log passes through show.
func NewSupport(plan *sums.Plan, divisions []series.Series, show func(label string) string) *Support {
	index := plan.Contexts()
	s := &Support{contexts: index, show: show, margins: marginsOf(index), largest: plan.Histogram.Quantile(1), designEffect: 1}
	tail := supportLevel / 2 / float64(len(index.Contexts)+len(s.margins)+len(index.Actions))
	normal := -distuv.UnitNormal.Quantile(tail)
	s.standardErrors = normal
	for _, groups := range divisions {
		if len(groups) < 2 || index.Overall.Variance() < leastVariance {
			continue
		}
		// Where groups keep one action, as in a split by user, the variance rests on the groups alone.
		effect, freedom, quantile := groups.ClusteredVariance()*index.Overall.Rows/index.Overall.Variance(), float64(len(groups)-1), normal
		if (distuv.ChiSquared{K: freedom}).Survival(effect*freedom) < clusterLevel {
			quantile, s.designEffect = -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(tail), max(s.designEffect, effect)
		}
		s.standardErrors = max(s.standardErrors, quantile*math.Sqrt(effect))
	}
	return s
}

// MeanError is the standard error of the mean weight.
func (s *Support) MeanError() float64 {
	overall := s.contexts.Overall
	return math.Sqrt(s.designEffect * overall.Variance() / max(1, overall.Rows-1))
}

// shortfall is how far the mean weight is below 1, if that is more than chance explains, and else 0.
// A mean falls short whenever a large weight happens not to be drawn, so the variance allows for the
// missing share as weights as large as any seen.
func (s *Support) shortfall(c contexts.Coverage) float64 {
	missing := 1 - c.Mean()
	variance := c.Variance() + missing*max(s.largest, c.Rows/c.Propensities)
	if missing > 0 && missing*missing*c.Rows > s.standardErrors*s.standardErrors*variance {
		return missing
	}
	return c.Forgone / c.Rows
}

func (s *Support) excessive(c contexts.Coverage) bool {
	excess := c.Mean() - 1
	// Few rows may by chance all be heavy, and show no spread.
	return excess > slack && excess*excess*c.Rows > s.standardErrors*s.standardErrors*max(c.Variance(), c.Squares/c.Weights-1)
}

const remedySupport = "Have the policy in production explore: let it take each action of the plan with some probability, such as 5 %, and log the probability of the action that it took."

const remedyProbabilities = "Log the propensity at the time of the decision, and score the plan's probability of the logged action, not of its own favourite. Keep rows whatever their action."

// Refusal refuses a plan that acts where the logger does not, and probabilities that cannot
// be right.
func (s *Support) Refusal() *evaluation.Refusal {
	if s.contexts.Overall.Weights == 0 {
		return &evaluation.Refusal{
			Reason:  evaluation.MissingSupport,
			Finding: "The plan gives every logged action a probability of 0, so the logs show nothing that it would do.",
			Remedy:  "Check that the plan spells the actions as the logs do. " + remedySupport,
		}
	}
	// Wrong probabilities also make a mean weight fall short elsewhere, but missing support never raises one.
	if refusal := cmp.Or(s.refuseAnywhere(s.refuseExcess), s.refuseAction()); refusal != nil {
		return refusal
	}
	for _, in := range s.contexts.Contexts {
		if action, share := s.neverLogged(in); share > 0 {
			return &evaluation.Refusal{
				Reason: evaluation.MissingSupport,
				Finding: fmt.Sprintf("%s the plan takes the action %s %.3g%% of the time, and in %.0f rows the logger never did.",
					s.where(in), label.Quote(s.show(action)), 100*share, in.Rows),
				Remedy: remedySupport,
			}
		}
	}
	return cmp.Or(s.refuseAnywhere(s.refuseShortfall), s.refuseUnseenContext())
}

// A meanTest judges the mean weight of some rows. Where names them, to begin a sentence.
type meanTest func(in contexts.Coverage, where func() string) *evaluation.Refusal

// refuseAnywhere tests each context, the whole log and each margin.
func (s *Support) refuseAnywhere(test meanTest) *evaluation.Refusal {
	// The context with the most missing says most, and without one the whole log speaks.
	for _, in := range append(s.Weakest(), &contexts.Context{Coverage: s.contexts.Overall}) {
		if refusal := test(in.Coverage, func() string { return s.where(in) }); refusal != nil {
			return refusal
		}
	}
	return s.refuseMargin(test)
}

// refuseUnseenContext refuses a table with a row for a context that the logs never show, while
// other contexts fall to its default row. If the logs only spell it differently, the plan evaluated
// is not the one that would run.
func (s *Support) refuseUnseenContext() *evaluation.Refusal {
	unused, ok := s.contexts.UnusedRow()
	defaulted := slices.IndexFunc(s.contexts.Contexts, (*contexts.Context).Defaulted)
	if !ok || defaulted < 0 {
		return nil
	}
	return &evaluation.Refusal{
		Reason: evaluation.MissingSupport,
		Finding: fmt.Sprintf("The plan's table has a row for %s, which applies to no logged row, while rows with %s fall to its default.",
			unused, s.Name(s.contexts.Contexts[defaulted])),
		Remedy: "Spell the context as the logs do, log a period in which it occurs, or give each logged context a row of its own.",
	}
}

func (s *Support) refuseShortfall(in contexts.Coverage, where func() string) *evaluation.Refusal {
	if missing := s.shortfall(in); missing > slack && in.Rows >= min(rowsPerAction, s.contexts.Overall.Rows) {
		return &evaluation.Refusal{
			Reason: evaluation.MissingSupport,
			Finding: fmt.Sprintf("%s about %.0f%% of what the plan does is something that the logger never does: the mean weight over %.0f rows is %.3g, and should be 1.",
				where(), 100*missing, in.Rows, in.Mean()),
			Remedy: remedySupport,
		}
	}
	return nil
}

func (s *Support) refuseExcess(in contexts.Coverage, where func() string) *evaluation.Refusal {
	if s.excessive(in) {
		return &evaluation.Refusal{
			Reason:  evaluation.WrongProbabilities,
			Finding: fmt.Sprintf("%s the mean weight over %.0f rows is %.3g, and true probabilities cannot make it more than 1.", where(), in.Rows, in.Mean()),
			Remedy:  remedyProbabilities,
		}
	}
	return nil
}

// Missing is the share of the plan that the logs may not cover.
//
// Only its mean weight shows what a scored plan does outside the log. So a mean below 1 counts even where chance
// explains it, and the true shortfall may as well be larger: by as much again, up to a standard error. A table
// says which of its actions were never logged, so there the mean counts only once it is suspect.
func (s *Support) Missing() float64 {
	byContext, overall := 0.0, s.contexts.Overall
	for _, in := range s.Weakest() {
		byContext += s.shortfall(in.Coverage) * in.Rows / overall.Rows
	}
	unlogged, planned := 0.0, s.planned()
	for _, action := range s.contexts.Actions {
		delete(planned, action.Name)
	}
	for _, action := range slices.Sorted(maps.Keys(planned)) {
		unlogged += planned[action]
	}
	missing := max(byContext, s.shortfall(overall), unlogged)
	if short, scored := 1-overall.Mean(), len(s.contexts.Actions) == 0; scored || short > suspect*s.MeanError() {
		return max(missing, short+min(short, s.MeanError()))
	}
	return missing
}

// planned is a table's probability of each action, over all the rows.
func (s *Support) planned() map[string]float64 {
	shares := map[string]float64{}
	for _, in := range s.contexts.Contexts {
		addShares(shares, in, s.contexts.Overall.Rows)
	}
	return shares
}

// addShares adds a table's probabilities in one context, as shares of so many rows.
func addShares(shares map[string]float64, in *contexts.Context, rows float64) {
	for _, set := range in.ActionSets {
		for action, probability := range set.Probabilities {
			shares[action] += probability * set.Rows / rows
		}
	}
}

// Name writes a context like "tier=free, region=eu".
func (s *Support) Name(of *contexts.Context) string {
	return label.Describe(s.contexts.Columns, of.Values, func(value string) string { return label.Truncate(s.show(value)) })
}

func (s *Support) where(in *contexts.Context) string {
	if len(in.Values) == 0 {
		return "Over all the logs,"
	}
	return fmt.Sprintf("Where %s,", s.Name(in))
}

// neverLogged is the action that a table takes most often here though the logger never did, with
// that share, if there are rows enough to say so.
func (s *Support) neverLogged(in *contexts.Context) (action string, share float64) {
	if in.Rows < s.designEffect*float64(rowsPerAction*len(in.Logged)) {
		return "", 0
	}
	shares := map[string]float64{}
	addShares(shares, in, in.Rows)
	for _, logged := range in.Logged {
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

// Weakest lists the contexts that have rows, lowest mean weight first.
func (s *Support) Weakest() []*contexts.Context {
	if len(s.contexts.Columns) == 0 {
		return nil
	}
	list := slices.DeleteFunc(slices.Clone(s.contexts.Contexts), func(in *contexts.Context) bool { return in.Rows == 0 })
	slices.SortStableFunc(list, func(a, b *contexts.Context) int { return rank(a.Mean(), b.Mean()) })
	return list
}
