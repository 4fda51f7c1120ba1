package logs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/evaluation/decision"
)

// DecisionColumns names what to read from a log of decisions.
type DecisionColumns struct {
	// Reward is required. Propensity, Action and Done default to the columns of those names, of
	// which the first must be there, and the second if NeedsAction is set.
	Reward, Propensity, Action, Done string
	NeedsAction                      bool
	// These are read only if they are named.
	Permitted, ModelReward, ModelValue string
	// Scores has the plan's and the baseline's, where they are scored.
	Scores  [2]Score
	Context []string
	// Actions and, by context column, Values are the labels that the plans' tables name.
	Actions []string
	Values  map[string][]string
	// Time, Unit, Episode and Where are as in Columns.
	Time, Unit, Episode string
	Where               map[string][]string
	// SettleAfter, if not 0, is the age below which a row is pending.
	SettleAfter time.Duration
	Options
}

// A Score is the column of a plan's probabilities. If ByColumn is named, it must hold ByValue in every row.
type Score struct{ Column, ByColumn, ByValue string }

// The places of a decision's numbers.
const (
	rewardAt = iota
	propensityAt
	planScoreAt
	baselineScoreAt
	modelRewardAt
	modelValueAt
)

// The places of a decision's texts. The context's come last.
const (
	actionAt = iota
	permittedAt
	doneAt
	planScorerAt
	baselineScorerAt
	contextAt
)

func (c DecisionColumns) selection() selection {
	const scoreAdvice = "score the plan's probability of each logged action into it, or correct the Plan's decision.probabilityColumn"
	s := selection{
		numbers: []column{
			rewardAt: {name: c.Reward, advice: "name the outcome's column in reward.column"},
			propensityAt: {name: cmp.Or(c.Propensity, "propensity"),
				advice: "log the probability with which each action was chosen, and name its column in logs.columns.propensity; it is never taken to be 1"},
			planScoreAt:     {name: c.Scores[0].Column, shared: true, advice: scoreAdvice},
			baselineScoreAt: {name: c.Scores[1].Column, shared: true, advice: scoreAdvice},
			modelRewardAt:   {name: c.ModelReward},
			modelValueAt:    {name: c.ModelValue, shared: true},
		},
		texts: []column{
			actionAt: {name: cmp.Or(c.Action, "action"), optional: c.Action == "" && !c.NeedsAction,
				advice: "name the column of the actions taken in logs.columns.action"},
			permittedAt:      {name: c.Permitted},
			doneAt:           {name: cmp.Or(c.Done, "done"), optional: c.Done == ""},
			planScorerAt:     {name: c.Scores[0].ByColumn, shared: true},
			baselineScorerAt: {name: c.Scores[1].ByColumn, shared: true},
		},
		time: c.Time, unit: c.Unit, episode: c.Episode, where: c.Where, Options: c.Options,
		everyRow: true, timeless: c.SettleAfter == 0,
	}
	s.observed = len(s.numbers)
	for _, name := range c.Context {
		s.texts = append(s.texts, column{name: name, shared: true})
	}
	return s
}

// Decisions is a decision.Log read from a source. Every scan sees the bytes that the
// first saw, or fails. It is for one goroutine at a time.
type Decisions struct {
	reader
	columns DecisionColumns
	now     time.Time
	// shape is that of the last scan.
	shape shape
}

// NewDecisions returns the log in source. It reads nothing yet.
func NewDecisions(source Source, columns DecisionColumns) *Decisions {
	return &Decisions{reader: newReader(source, columns.selection(), usualTuning()), columns: columns, now: time.Now()}
}

// Scan implements decision.Log. Outside Read, it fails on episodes that are out of order.
func (d *Decisions) Scan(ctx context.Context, visit func([]decision.Row) error) error {
	return BlockScanner(d.ScanBlocks).Scan(ctx, visit)
}

// ScanBlocks implements decision.BlockLog, as Scan does decision.Log.
func (d *Decisions) ScanBlocks(ctx context.Context, actions bool, visit func(*decision.Block) error) error {
	settled := func() float64 { return d.Settled(d.now, d.snapshot.entries()) }
	return d.scanning(&d.reader, settled, func(to *decoder) drain { return to })(ctx, actions, visit)
}

// A BlockScanner is a function as a decision.BlockLog.
type BlockScanner func(ctx context.Context, actions bool, visit func(*decision.Block) error) error

// ScanBlocks implements decision.BlockLog.
func (s BlockScanner) ScanBlocks(ctx context.Context, actions bool, visit func(*decision.Block) error) error {
	return s(ctx, actions, visit)
}

// Scan implements decision.Log.
func (s BlockScanner) Scan(ctx context.Context, visit func([]decision.Row) error) error {
	var rows []decision.Row
	return s(ctx, true, func(b *decision.Block) error {
		rows = b.AppendRows(rows[:0])
		return visit(rows)
	})
}

func (s BlockScanner) exhaust(ctx context.Context) error {
	return s(ctx, false, func(*decision.Block) error { return nil })
}

// scanning is a reader's blocks. For each scan, lead gets the decoder and returns the first drain.
func (d *Decisions) scanning(r *reader, settled func() float64, lead func(*decoder) drain) BlockScanner {
	return func(ctx context.Context, actions bool, visit func(*decision.Block) error) error {
		var stopped error
		return r.scan(ctx, &stopped, lead(&decoder{log: d, settling: settled, actions: actions, visit: func(b *decision.Block) error {
			stopped = visit(b)
			return stopped
		}}))
	}
}

// Read is as a Log's. It restates a decision.RowError as an InputError.
func (d *Decisions) Read(ctx context.Context, use func(decision.Log) error) (Summary, error) {
	summary, err := d.read(ctx, func() error { return use(d) }, func() error { return BlockScanner(d.ScanBlocks).exhaust(ctx) })
	return summary, d.restate(d.snapshot, err)
}

func (d *Decisions) restate(in *snapshot, err error) error {
	if fault, ok := errors.AsType[*decision.RowError](err); ok {
		return in.place(&InputError{Source: d.shape.source, Row: fault.Line, Column: d.columnOf(fault.Field), Problem: fault.Problem})
	}
	return err
}

// Unmarked reports whether the log that was read has episodes, and no column to say which are done.
func (d *Decisions) Unmarked() bool { return d.shape.episode != "" && d.shape.texts[doneAt] == "" }

func (d *Decisions) columnOf(field decision.Field) string {
	s := d.shape
	return cmp.Or(map[decision.Field]string{
		decision.FieldReward:        s.numbers[rewardAt],
		decision.FieldPropensity:    s.numbers[propensityAt],
		decision.FieldPlanScore:     s.numbers[planScoreAt],
		decision.FieldBaselineScore: s.numbers[baselineScoreAt],
		decision.FieldModelReward:   s.numbers[modelRewardAt],
		decision.FieldModelValue:    s.numbers[modelValueAt],
		decision.FieldAction:        s.texts[actionAt],
		decision.FieldPermitted:     s.texts[permittedAt],
		decision.FieldContext:       strings.Join(s.texts[contextAt:], ", "),
		decision.FieldEpisode:       s.episode,
	}[field], string(field))
}

// Settled is the Unix time of the youngest row whose reward has surely arrived. A file
// that is no longer written learns of no reward, however old its rows grow.
func (d *Decisions) Settled(now time.Time, objects []Entry) float64 {
	modified := slices.MaxFunc(objects, func(a, b Entry) int { return a.Modified.Compare(b.Modified) }).Modified
	if !modified.IsZero() && modified.Before(now) {
		now = modified
	}
	return float64(now.Add(-d.columns.SettleAfter).UnixMicro()) / 1e6
}
