package assess

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
)

// The most contexts that get a row of a starting table, and the most actions in a row.
const draftContexts, draftActions = 32, 256

// A TableDraft is a start on a decision plan.
type TableDraft struct {
	Table []v1alpha1.DecisionRow
	// Explores says whether any logged action was chosen by chance.
	Explores bool
}

// A habit is how often each action was taken in one context.
type habit struct {
	context []string
	rows    int
	actions map[string]int
}

// DraftTable makes a table that leans toward each context's commonest action. It looks at no
// reward, so the same logs can evaluate it without favour.
func DraftTable(ctx context.Context, source logs.Source, columns logs.DecisionColumns) (TableDraft, error) {
	columns.NeedsAction = true
	var (
		d       TableDraft
		overall *habit
		habits  map[string]*habit
	)
	_, err := logs.NewDecisions(watched(ctx, source), columns).Read(ctx, func(log decision.Log) error {
		overall, habits = &habit{actions: map[string]int{}}, map[string]*habit{}
		pairs := 0
		return log.Scan(ctx, func(rows []decision.Row) error {
			for _, row := range rows {
				key := strings.Join(row.Context, "\x00")
				if habits[key] == nil {
					habits[key] = &habit{context: slices.Clone(row.Context), actions: map[string]int{}}
				}
				if habits[key].count(row.Action) == 1 {
					pairs++
				}
				overall.count(row.Action)
				d.Explores = d.Explores || row.Propensity < 1
			}
			if len(habits) > decision.MaxContexts || pairs > decision.MaxPairs {
				return &logs.InputError{Source: source.Name, Problem: fmt.Sprintf(
					"has more than %d contexts, or %d pairs of a context and an action; name coarser columns", decision.MaxContexts, decision.MaxPairs)}
			}
			return nil
		})
	})
	if err != nil {
		return d, err
	}
	if overall.rows == 0 {
		return d, &logs.InputError{Source: source.Name, Problem: "has no decision to start from"}
	}
	for _, key := range commonest(habits, func(h *habit) int { return h.rows }, draftContexts) {
		when := map[string]v1alpha1.CellValue{}
		for i, column := range columns.Context {
			when[column] = v1alpha1.CellValue(habits[key].context[i])
		}
		if len(when) > 0 {
			d.Table = append(d.Table, v1alpha1.DecisionRow{When: when, Probabilities: habits[key].leaning()})
		}
	}
	d.Table = append(d.Table, v1alpha1.DecisionRow{Probabilities: overall.leaning()})
	return d, nil
}

func (h *habit) count(action string) int {
	h.rows++
	h.actions[action]++
	return h.actions[action]
}

// leaning leaves each action four fifths of its logged share, in whole thousandths, and gives the rest to the commonest.
func (h *habit) leaning() map[string]float64 {
	const whole, kept = 1000, 800
	actions := commonest(h.actions, func(n int) int { return n }, draftActions)
	probabilities, rest := map[string]float64{}, whole
	for _, action := range actions[1:] {
		if share := kept * h.actions[action] / h.rows; share > 0 {
			probabilities[action], rest = float64(share)/whole, rest-share
		}
	}
	probabilities[actions[0]] = float64(rest) / whole
	return probabilities
}

// commonest lists at most limit keys, those with the most rows first.
func commonest[V int | *habit](values map[string]V, rows func(V) int, limit int) []string {
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(rows(values[b]), rows(values[a])), cmp.Compare(a, b))
	})
	return keys[:min(limit, len(keys))]
}
