package decision

import (
	"fmt"
	"maps"
	"slices"
)

// A chooser is a Table, ready to be asked.
type chooser struct {
	epsilon float64
	// actions is all that the table names, in order.
	actions []string
	choices []choice
}

// A choice is an Entry, with its columns as places in a row's context.
type choice struct {
	columns       []int
	values        []string
	probabilities map[string]float64
	// used says that some logged row matched.
	used bool
	// offers remembers the probabilities under each list of permitted actions, which contexts share.
	offers map[string]map[string]float64
}

func newChooser(t Table, context []string) *chooser {
	c := &chooser{epsilon: t.Epsilon, actions: appendShortened(nil, t.Actions)}
	var fallback []choice
	for _, e := range t.Entries {
		next := choice{probabilities: map[string]float64{}, offers: map[string]map[string]float64{}}
		for action, probability := range e.Probabilities {
			next.probabilities[shortened(action)] = probability
		}
		if e.Action != "" {
			next.probabilities = map[string]float64{shortened(e.Action): 1}
		}
		for _, column := range slices.Sorted(maps.Keys(e.When)) {
			next.columns, next.values = append(next.columns, slices.Index(context, column)), append(next.values, shortened(e.When[column]))
		}
		c.actions = slices.AppendSeq(c.actions, maps.Keys(next.probabilities))
		if len(e.When) == 0 {
			fallback = append(fallback, next)
		} else {
			c.choices = append(c.choices, next)
		}
	}
	slices.Sort(c.actions)
	c.actions, c.choices = slices.Compact(c.actions), append(c.choices, fallback...)
	return c
}

// match is the first choice for a context, or nil.
func (c *chooser) match(context []string) *choice {
	for i, candidate := range c.choices {
		if slices.EqualFunc(candidate.columns, candidate.values, func(column int, value string) bool { return context[column] == value }) {
			c.choices[i].used = true
			return &c.choices[i]
		}
	}
	return nil
}

// names reports whether the table has a label, as an action or in a condition.
func (c *chooser) names(label string) bool {
	return slices.Contains(c.actions, label) || slices.ContainsFunc(c.choices, func(candidate choice) bool { return slices.Contains(candidate.values, label) })
}

// unused describes the conditions of the choices that no row matched.
func (c *chooser) unused(context []string) (conditions []string) {
	for _, candidate := range c.choices {
		if !candidate.used && len(candidate.columns) > 0 {
			conditions = append(conditions, describe(gather(context, candidate.columns), candidate.values, clipped))
		}
	}
	return conditions
}

func gather(labels []string, at []int) []string {
	picked := make([]string, len(at))
	for i, j := range at {
		picked[i] = labels[j]
	}
	return picked
}

// probabilities is the plan's probability of each action, in a row that permits these.
func (c *chooser) probabilities(chosen *choice, permitted []string) (map[string]float64, string) {
	open, total := c.actions, 1.0
	if len(permitted) == 0 {
		if c.epsilon > 0 && len(open) < 2 {
			return nil, "is not logged, and the plan names one action only, so epsilon has nothing to explore: list the plan's actions"
		}
	} else {
		open, total = slices.Compact(slices.Sorted(slices.Values(permitted))), 0
		for _, action := range open {
			total += chosen.probabilities[action]
		}
		if total == 0 && c.epsilon < 1 {
			return nil, fmt.Sprintf("lists %s, and the plan chooses none of these: give its table a row for such contexts", quotedList(permitted))
		}
	}
	probabilities := make(map[string]float64, len(open))
	for _, action := range open {
		probabilities[action] = c.epsilon / float64(len(open))
		if total > 0 {
			probabilities[action] += (1 - c.epsilon) * chosen.probabilities[action] / total
		}
	}
	return probabilities, ""
}
