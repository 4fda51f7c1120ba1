package decision

import (
	"context"

	"github.com/plangate/plangate/evaluation"
)

// A Row is one logged decision. An empty number is NaN.
type Row struct {
	// Line says where the row is, in errors.
	Line int64
	// Time says when the decision was made, in any unit, such as [time.Time.UnixMicro] gives. An episode has that
	// of its first row. A log with fewer than 8 different times is taken to be in the order of time.
	Time int64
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

// A Log is a stream of rows, with each episode's together and in order. It is scanned once, some rows at a time.
type Log interface {
	evaluation.Scanner[[]Row]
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
