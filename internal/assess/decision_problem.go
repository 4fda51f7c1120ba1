package assess

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/decisionlog"
)

// decisionProblem translates the resources into the library's question.
func (j *Job) decisionProblem() decision.Problem {
	spec := j.evaluation.Spec
	p := decision.Problem{
		Plan:         decisionPlanOf(j.referents.Plan),
		Baseline:     decisionPlanOf(j.referents.Baseline),
		Context:      j.contextColumns(),
		HasModel:     spec.Logs.Columns.ModelReward != "",
		Method:       decision.Method(spec.Method),
		Clip:         spec.Clip,
		MinEffective: spec.MinEffective,
		Confidence:   spec.Confidence,
		Growing:      spec.Interval != nil,
		Withhold:     j.withholds(),
	}
	if r := spec.Reward; r != nil {
		p.Goal, p.Min, p.Max, p.Discount = decision.Goal(r.Goal), r.Min, r.Max, r.Discount
	}
	return p
}

// decisionPlanOf spells a table's labels as the logs' reader does.
func decisionPlanOf(plan *v1alpha1.Plan) decision.Plan {
	if plan == nil {
		return nil
	}
	d := plan.Spec.Decision
	if d.ProbabilityColumn != "" {
		return decision.Scored{}
	}
	table := decision.Table{Epsilon: d.Epsilon}
	for _, action := range d.Actions {
		table.Actions = append(table.Actions, cells.Label(action))
	}
	for _, row := range d.Table {
		entry := decision.Entry{When: map[string]string{}, Probabilities: map[string]float64{}, Action: cells.Label(row.Action)}
		for column, value := range row.When {
			entry.When[column] = cells.Label(string(value))
		}
		for action, probability := range row.Probabilities {
			entry.Probabilities[cells.Label(action)] += probability
		}
		table.Entries = append(table.Entries, entry)
	}
	return table
}

// decisions has the plan's form and, if there is one, the baseline's.
func (j *Job) decisions() []*v1alpha1.Decision {
	forms := []*v1alpha1.Decision{j.referents.Plan.Spec.Decision}
	if baseline := j.referents.Baseline; baseline != nil {
		forms = append(forms, baseline.Spec.Decision)
	}
	return forms
}

// contextColumns lists those that are named, and those that a table reads.
func (j *Job) contextColumns() []string {
	columns := map[string]bool{}
	for _, column := range j.evaluation.Spec.Logs.Columns.Context {
		columns[column] = true
	}
	for _, form := range j.decisions() {
		for _, row := range form.Table {
			for column := range row.When {
				columns[column] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(columns))
}

// checkContext refuses a context that is known only after the decision.
func (j *Job) checkContext() error {
	spec := &j.evaluation.Spec
	for _, column := range j.contextColumns() {
		problem := "has a name that is empty"
		switch name := strings.TrimSpace(column); {
		case strings.EqualFold(name, spec.RewardColumn()), strings.EqualFold(name, cmp.Or(spec.Logs.Columns.Action, "action")):
			problem = fmt.Sprintf("has %q, which is not known before the decision", column)
		case name != "":
			continue
		}
		return j.fault("logs.columns.context",
			"with the columns that a table's when reads, "+problem+": remove it")
	}
	return nil
}

// decisionColumns names what to read from the logs.
func (j *Job) decisionColumns() decisionlog.Columns {
	spec := j.evaluation.Spec
	named := spec.Logs.Columns
	c := decisionlog.Columns{
		Reward: spec.RewardColumn(), Propensity: named.Propensity, Action: named.Action, Done: named.Done,
		Permitted: named.Permitted, ModelReward: named.ModelReward, ModelValue: named.ModelValue,
		Context: j.contextColumns(), Time: named.Time, Unit: named.Unit, Episode: named.Episode, Where: j.where(),
		Values: map[string][]string{}, Options: j.options(),
	}
	for i, form := range j.decisions() {
		c.Scores[i].Column, c.NeedsAction = form.ProbabilityColumn, c.NeedsAction || len(form.Table) > 0
		if by := form.ScoredBy; by != nil {
			c.Scores[i].ByColumn, c.Scores[i].ByValue = by.Column, by.Value
		}
		c.Actions = append(c.Actions, form.Actions...)
		for _, row := range form.Table {
			c.Actions = append(slices.AppendSeq(c.Actions, maps.Keys(row.Probabilities)), row.Action)
			for column, value := range row.When {
				c.Values[column] = append(c.Values[column], string(value))
			}
		}
	}
	if spec.Reward != nil && spec.Reward.SettleAfter != nil {
		c.SettleAfter = spec.Reward.SettleAfter.Duration
	}
	return c
}
