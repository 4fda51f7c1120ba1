package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/objects"
)

// The most contexts that get a row of a starting table, and the most actions in a row.
const draftContexts, draftActions = 32, 256

// A tableDraft is a start on a decision plan.
type tableDraft struct {
	Table []v1alpha1.DecisionRow
	// Explores says whether any logged action was chosen by chance.
	Explores bool
}

// An actionCounts is how often each action was taken in one context.
type actionCounts struct {
	context []string
	rows    int
	actions map[string]int
}

// draftTable makes a table that leans toward each context's commonest action. It looks at no
// reward, so the same logs can evaluate it without favour.
func draftTable(ctx context.Context, source objects.Source, columns decisionlog.Columns) (tableDraft, error) {
	columns.NeedsAction = true
	var (
		d         tableDraft
		overall   *actionCounts
		byContext map[string]*actionCounts
	)
	_, err := decisionlog.New(source, columns).Read(ctx, func(log decision.Log) error {
		overall, byContext = &actionCounts{actions: map[string]int{}}, map[string]*actionCounts{}
		pairs := 0
		return log.Scan(ctx, func(rows []decision.Row) error {
			for _, row := range rows {
				key := strings.Join(row.Context, "\x00")
				if byContext[key] == nil {
					byContext[key] = &actionCounts{context: slices.Clone(row.Context), actions: map[string]int{}}
				}
				if byContext[key].count(row.Action) == 1 {
					pairs++
				}
				overall.count(row.Action)
				d.Explores = d.Explores || row.Propensity < 1
			}
			if len(byContext) > rowblock.MaxContexts || pairs > rowblock.MaxPairs {
				return &objects.InputError{Source: source.Name, Problem: fmt.Sprintf(
					"has more than %d contexts, or %d pairs of a context and an action; name coarser columns", rowblock.MaxContexts, rowblock.MaxPairs)}
			}
			return nil
		})
	})
	if err != nil {
		return d, err
	}
	if overall.rows == 0 {
		return d, &objects.InputError{Source: source.Name, Problem: "has no decision to start from"}
	}
	for _, key := range commonest(byContext, func(c *actionCounts) int { return c.rows }, draftContexts) {
		when := map[string]v1alpha1.CellValue{}
		for i, column := range columns.Context {
			when[column] = v1alpha1.CellValue(byContext[key].context[i])
		}
		if len(when) > 0 {
			d.Table = append(d.Table, v1alpha1.DecisionRow{When: when, Probabilities: byContext[key].leaning()})
		}
	}
	d.Table = append(d.Table, v1alpha1.DecisionRow{Probabilities: overall.leaning()})
	return d, nil
}

func (c *actionCounts) count(action string) int {
	c.rows++
	c.actions[action]++
	return c.actions[action]
}

// leaning leaves each action four fifths of its logged share, in whole thousandths, and gives the rest to the commonest.
func (c *actionCounts) leaning() map[string]float64 {
	const whole, kept = 1000, 800
	actions := commonest(c.actions, func(n int) int { return n }, draftActions)
	probabilities, rest := map[string]float64{}, whole
	for _, action := range actions[1:] {
		if share := kept * c.actions[action] / c.rows; share > 0 {
			probabilities[action], rest = float64(share)/whole, rest-share
		}
	}
	probabilities[actions[0]] = float64(rest) / whole
	return probabilities
}

// commonest lists at most limit keys, those with the most rows first.
func commonest[V int | *actionCounts](values map[string]V, rows func(V) int, limit int) []string {
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(rows(values[b]), rows(values[a])), cmp.Compare(a, b))
	})
	return keys[:min(limit, len(keys))]
}
