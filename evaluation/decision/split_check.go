package decision

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/balance"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
)

const (
	// mismatchLevel is the chance that a true table is doubted for its shares in all contexts and actions. It is also
	// the most chance of that for its shares in all parts of the log.
	mismatchLevel = 1e-3
	// clearActivity is the t from which the units of one action are taken to have more rows than the others.
	clearActivity = 3
)

const remedyOneRow = "give the log one row for each unit, with its action, the time when it got that, and its total or mean reward."

// sampleRatio tests the table that stands in for the log's propensities.
func (t *Tally) sampleRatio() evaluation.Finding {
	s := t.problem.Split
	if s == nil {
		return evaluation.Finding{}
	}
	if seen := s.mismatch(t.show); seen != "" {
		return mismatchFinding(seen,
			"Name in loggerRef the table that made the log, find the rows that were lost or, if users keep their action, name them in logs.columns.unit.")
	}
	if found := s.imbalance(t.show); found.Required != nil {
		// Units with more rows also show up sooner, and in more places.
		return cmp.Or(t.unequalActivity(), found)
	}
	if len(s.uncounted) > 0 {
		var shown []string
		for _, column := range s.uncounted {
			shown = append(shown, t.show(column))
		}
		return evaluation.Finding{
			Seen:   "The log has no propensities, and its shares cannot be tested by these columns, which cannot be read as text in every row: " + label.QuoteList(shown) + ".",
			Remedy: "If the split did not depend on them, list them in logs.columns.ignore; otherwise write them as text.", Required: evaluation.NoPass(),
		}
	}
	return evaluation.Finding{Passed: true, Seen: "The log has no propensities, so they are those of the logger's table, which the logged shares bear out."}
}

func mismatchFinding(seen, remedy string) evaluation.Finding {
	return evaluation.Finding{
		Seen:   "The log has no propensities, and its shares do not bear out the logger's table (a sample ratio mismatch): " + seen + ".",
		Remedy: remedy, Required: evaluation.NoPass(),
	}
}

// mismatch describes the share that is least likely under the table, by exact binomial tests, or is empty if chance explains them all.
func (s *Split) mismatch(show func(string) string) (seen string) {
	counts, least, counted := s.counts(), mismatchLevel/2, "rows"
	if len(s.units) > 0 {
		counted = "units"
	}
	for _, key := range slices.Sorted(maps.Keys(s.strata)) {
		in, draws := s.strata[key], 0
		for _, n := range counts[in] {
			draws += n
		}
		for _, action := range slices.Sorted(maps.Keys(in.probabilities)) {
			n, p := counts[in][action], min(1, in.probabilities[action])
			if chance := min(atLeast(n, draws, p), atLeast(draws-n, draws, 1-p)) * float64(len(s.strata)*len(in.probabilities)); chance < 0.99*least { // Two actions tie, but for rounding.
				least, seen = chance, fmt.Sprintf("%d of %d %s got %s, where the logger's table gives it %.3g%%", n, draws, counted, label.Quote(show(action)), 100*p)
				if len(in.columns) > 0 {
					seen += " for " + label.Describe(in.columns, in.values, func(value string) string { return label.Truncate(show(value)) })
				}
			}
		}
	}
	return seen
}

// atLeast is the probability of so many successes or more.
func atLeast(successes, draws int, p float64) float64 {
	if successes == 0 {
		return 1
	}
	return mathext.RegIncBeta(float64(successes), float64(draws-successes+1), p)
}

// A partition of a split's draws is one division, with the words for it.
type partition struct {
	balance.Division
	// counted is what a draw is, and where names a part.
	counted string
	where   func(key int64) string
	remedy  string
}

// partitions divides the draws by each column of few values, by unit and by time.
func (s *Split) partitions(show func(string) string) (all []partition) {
	kept, counted := s.unitsKeepActions(), "rows"
	if kept {
		counted = "units"
	}
	if s.segments != nil {
		for _, c := range s.segments.columns {
			where := func(key int64) string {
				return fmt.Sprintf("where column %s is %s", label.Quote(show(c.name)), label.Quote(show(c.values[key])))
			}
			all = append(all, partition{c.parts, counted, where, "If the split depended on that column, state the logger's table by it or, if a column has the propensities, " +
				"name that in logs.columns.propensity; if it only follows from the action, list it in logs.columns.ignore."})
		}
	}
	named := &s.namedRows
	if kept {
		named = s.firstDraws()
	} else {
		all = append(all, partition{s.byUnit, counted, func(int64) string { return "the units do not keep one action each, and in some of them" },
			"State the logger's table by what the split depended on, or name in logs.columns.unit the column whose values were each given one action."})
	}
	inTime := func(t *balance.Timeline, counted string) {
		for _, d := range t.Divisions() {
			all = append(all, partition{d, counted, func(int64) string { return "they vary through the log, and in one part of it" },
				"Log the propensities, state the logger's table by a column that marks its periods, keep one period with logs.since and logs.until or, " +
					"if users or periods keep their action, name them in logs.columns.unit."})
		}
	}
	inTime(named, counted)
	inTime(&s.unnamedRows, "rows")
	return all
}

// imbalance describes the clearest division in whose parts the shares are not the table's, or is zero if chance explains them all.
func (s *Split) imbalance(show func(string) string) (clearest evaluation.Finding) {
	all := s.partitions(show)
	most := math.Log(float64(len(all)) / mismatchLevel)
	for _, p := range all {
		found := p.Test(min(len(s.actions), balance.Classes))
		if found.Evidence <= most {
			continue
		}
		var actions []string
		for i := found.Class; i < len(s.actions) && len(actions) < balance.Classes; i += balance.Classes {
			actions = append(actions, label.Quote(show(s.actions[i])))
		}
		in := found.Part
		most, clearest = found.Evidence, mismatchFinding(fmt.Sprintf("%s, %.0f of %.0f %s got %s, to which the table gives %.3g%%",
			p.where(found.Key), in.Observed[found.Class], in.Draws, p.counted, strings.Join(actions, " or "), 100*in.Expected[found.Class]/in.Draws), p.remedy)
	}
	return clearest
}

// unequalActivity finds that units keep their actions, and that those of one have more rows. The table is then true of the units, and not of the rows.
func (t *Tally) unequalActivity() (clearest evaluation.Finding) {
	s := t.problem.Split
	if s == nil || !s.unitsKeepActions() {
		return clearest
	}
	units, most := s.wholeUnits(), float64(clearActivity)
	for class, action := range s.actions[:min(len(s.actions), balance.Classes)] {
		// The mean rows of the units with this action and of the others, each weighed to stand for all units.
		var rows, weights [2][]float64
		for _, u := range units {
			if p := u.drawn.Probabilities[class]; u.drawn.Class == class {
				rows[0], weights[0] = append(rows[0], u.rows), append(weights[0], 1/p)
			} else if p > 0 {
				rows[1], weights[1] = append(rows[1], u.rows), append(weights[1], 1/(1-p))
			}
		}
		own, ownVariance := stat.MeanVariance(rows[0], weights[0])
		other, otherVariance := stat.MeanVariance(rows[1], weights[1])
		if clarity := (own - other) / math.Sqrt(ownVariance/float64(len(rows[0]))+otherVariance/float64(len(rows[1]))); clarity > most {
			most, clearest = clarity, evaluation.Finding{
				Seen: fmt.Sprintf("The units are split as the logger's table says, but the rows are not: a unit that got %s has %.3g rows on average, and the others have %.3g.",
					label.Quote(t.show(action)), own, other),
				Remedy: "To weigh units and not rows, " + remedyOneRow, Required: evaluation.NoPass(),
			}
		}
	}
	return clearest
}
