package decision

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// A BlockLog is a Log that can also give its rows in blocks. [Sum] and [Evaluate] then read those.
type BlockLog interface {
	Log
	// ScanBlocks is like Scan. Unless actions is set, the labels may lack Action and Permitted.
	ScanBlocks(ctx context.Context, actions bool, visit func(*rowblock.Block) error) error
}

// AppendBlock appends a block's rows, which share its labels.
func (rows Rows) AppendBlock(b *rowblock.Block) Rows {
	for i, line := range b.Lines {
		var labels rowblock.Labels
		if len(b.Labelled) > 0 {
			labels = b.Labels[b.Labelled[i]]
		}
		mark := b.Mark(i)
		rows = append(rows, Row{
			Line: line, Time: cell(b.Times, i), Reward: b.Rewards[i], Propensity: b.Propensities[i], Scores: [2]float64{cell(b.Scores[0], i), cell(b.Scores[1], i)},
			ModelReward: cell(b.ModelRewards, i), ModelValue: cell(b.ModelValues, i), Unit: cell(b.Units, i),
			Action: labels.Action, Context: labels.Context, Permitted: labels.Permitted,
			Continues: mark&rowblock.Continues != 0, Pending: mark&rowblock.Pending != 0, Unfinished: mark&rowblock.Unfinished != 0,
		})
	}
	return rows
}

// cell is zero in a column that is empty.
func cell[T int64 | float64 | string](column []T, i int) (value T) {
	if i < len(column) {
		return column[i]
	}
	return value
}

// blockRows is the most rows that are turned into a block at a time.
const blockRows = 4096

// A rowLog makes a BlockLog of any Log.
type rowLog struct{ Log }

func (l rowLog) ScanBlocks(ctx context.Context, actions bool, visit func(*rowblock.Block) error) error {
	b := &rowblock.Block{Relabelled: true}
	return l.Scan(ctx, func(rows []Row) error {
		for some := range slices.Chunk(rows, blockRows) {
			fill(b, some, actions)
			if err := visit(b); err != nil {
				return err
			}
		}
		return nil
	})
}

func fill(b *rowblock.Block, rows []Row, actions bool) {
	n := len(rows)
	for _, column := range []*[]float64{&b.Rewards, &b.Propensities, &b.Scores[0], &b.Scores[1], &b.ModelRewards, &b.ModelValues} {
		*column = blank(*column, n)
	}
	b.Lines, b.Times, b.Units, b.Marks = blank(b.Lines, n), blank(b.Times, n), blank(b.Units, n), blank(b.Marks, n)
	labelled := actions
	for i := range rows {
		r := &rows[i]
		b.Lines[i], b.Times[i], b.Rewards[i], b.Propensities[i], b.Units[i] = r.Line, r.Time, r.Reward, r.Propensity, r.Unit
		b.Scores[0][i], b.Scores[1][i], b.ModelRewards[i], b.ModelValues[i] = r.Scores[0], r.Scores[1], r.ModelReward, r.ModelValue
		b.Marks[i] = rowblock.Continues.If(r.Continues) | rowblock.Pending.If(r.Pending) | rowblock.Unfinished.If(r.Unfinished)
		labelled = labelled || len(r.Context) > 0
	}
	if !labelled {
		n = 0
	}
	b.Labelled, b.Labels = blank(b.Labelled, n), blank(b.Labels, n)
	for i := range n {
		b.Labelled[i], b.Labels[i] = int32(i), rowblock.Labels{Action: rows[i].Action, Context: rows[i].Context, Permitted: rows[i].Permitted}
	}
}

// blank returns a column of some length to write over, in the storage of another if that is large enough.
func blank[T int64 | int32 | float64 | string | rowblock.Mark | rowblock.Labels](column []T, length int) []T {
	return slices.Grow(column[:0], length)[:length]
}
