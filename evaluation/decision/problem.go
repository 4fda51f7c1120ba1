package decision

import (
	"context"
	"fmt"
)

// The largest problem that this package takes.
const (
	// MaxContexts bounds the distinct combinations of the context columns' values, and
	// MaxPairs those of a context and a logged action.
	MaxContexts = 200_000
	MaxPairs    = 1_000_000
	// MaxSteps bounds an episode's length.
	MaxSteps = 1_000_000
)

// A Method is an estimator of a plan's reward. On episodes each takes its per-decision form.
type Method string

// The methods, with w the weight, q a model's reward for the logged action and v its mean
// under the plan. The zero value is Auto.
const (
	// Auto is SNDR where the log has a reward model, else SNIPS.
	Auto Method = "Auto"
	// IPS is mean(w r).
	IPS Method = "IPS"
	// SNIPS is Σ w r / Σ w.
	SNIPS Method = "SNIPS"
	// DR is mean(v + w (r − q)).
	DR Method = "DR"
	// SNDR is mean(v) + Σ w (r − q) / Σ w.
	SNDR Method = "SNDR"
	// Switch is DR without the weights above Clip.
	Switch Method = "Switch"
	// Shrinkage is DR with the weights Clip w / (w² + Clip).
	Shrinkage Method = "Shrinkage"
)

// A Goal says which way is better. The zero value is Maximize.
type Goal string

// The goals.
const (
	Maximize Goal = "Maximize"
	Minimize Goal = "Minimize"
)

// A Plan gives each action a probability: it is Scored, or a Table.
type Plan interface {
	validate(field string, p Problem) error
}

// A Scored plan has its probability of each logged action written in the log, in Row.Scores.
type Scored struct{}

// A Table gives the actions' probabilities by context. Actions are labels, compared as text.
type Table struct {
	// Entries are tried in order, and one without conditions only when no other matches.
	Entries []Entry
	// Epsilon is the probability of choosing evenly instead, among the row's permitted actions
	// or, where the log lists none, among Actions and all that the entries name.
	Epsilon float64
	Actions []string
}

// An Entry is one row of a Table.
type Entry struct {
	// When gives the value that each of some context columns must have.
	When map[string]string
	// Probabilities sum to 1. They are scaled up over the actions that a row permits.
	Probabilities map[string]float64
	// Action, in place of Probabilities, is a deterministic choice.
	Action string
}

// A Problem asks what a plan of decisions earns.
type Problem struct {
	Plan Plan
	// Baseline is what the plan is compared with. If it is nil, that is the logs' own mean.
	// The reward model is the plan's, so a baseline is weighed without it.
	Baseline Plan
	// Context names the values of Row.Context. It must hold every column that a table reads.
	Context []string
	// HasModel says that rows have ModelReward and ModelValue.
	HasModel bool

	Goal Goal
	// Min and Max bound one step's reward. A reward outside them is an error.
	Min, Max *float64
	// Discount weighs an episode's step t by its t-th power. The default is 1.
	Discount *float64

	Method Method
	// Clip caps the weights, and is the threshold of Switch and Shrinkage.
	Clip *float64
	// MinEffective (default 100) is the fewest effective samples that certify, and Confidence
	// (default 0.95) the intervals' two-sided level.
	MinEffective, Confidence *float64
	// Growing makes the intervals hold at every look at a log that grows from a fixed start.
	Growing bool
	// Withhold keeps out of the result every action and context that no table names, for readers who
	// may not see the log.
	Withhold bool
}

// A Row is one logged decision. An empty number is NaN.
type Row struct {
	// Line says where the row is, in errors.
	Line int64
	// Reward may be NaN in a row that is Pending or Unfinished.
	Reward float64
	// Propensity is the logger's probability of the logged action.
	Propensity float64
	// Scores is that probability under the plan and the baseline, where they are Scored.
	Scores [2]float64
	// ModelReward is a model's reward for the logged action, and ModelValue its mean under the
	// plan. In episodes both are of the discounted reward still to come.
	ModelReward, ModelValue float64
	// Action is needed only by a Table. Permitted is empty if the log does not list them.
	Action    string
	Context   []string
	Permitted []string
	// Unit names the cluster that the row belongs to, or is empty. Units may be interleaved.
	Unit string
	// Continues says that the row is the next step of the last row's episode. Without episodes
	// it is always false.
	Continues bool
	// Pending says that the reward may not have arrived yet, and Unfinished, in an episode's
	// last row, that the episode did not end. Either leaves the whole episode out.
	Pending, Unfinished bool
}

// A Log is a stream of rows, with each episode's together and in order.
type Log interface {
	// Scan calls visit with some rows at a time, which are valid only during the call. It
	// stops at visit's first error and returns it, perhaps wrapped.
	Scan(ctx context.Context, visit func([]Row) error) error
}

// Rows is a Log held in memory.
type Rows []Row

// Scan implements Log.
func (rows Rows) Scan(ctx context.Context, visit func([]Row) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return visit(rows)
}

// A Field names a part of a Row.
type Field string

// The fields that an error can name.
const (
	FieldReward        Field = "reward"
	FieldPropensity    Field = "propensity"
	FieldPlanScore     Field = "plan's probability"
	FieldBaselineScore Field = "baseline's probability"
	FieldModelReward   Field = "modelReward"
	FieldModelValue    Field = "modelValue"
	FieldAction        Field = "action"
	FieldContext       Field = "context"
	FieldPermitted     Field = "permitted"
	FieldEpisode       Field = "episode"
)

// A RowError is a fault in one row of the log.
type RowError struct {
	Line  int64
	Field Field
	// Problem completes a sentence that begins with the field. All that it repeats of the log is in double quotes.
	Problem string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s %s", e.Line, e.Field, e.Problem) }
