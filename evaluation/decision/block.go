package decision

import (
	"context"
	"errors"
	"slices"
)

// A Block is some rows, column by column, which is much quicker to sum than a slice of [Row].
// A column has a value for each of Lines, or is empty if the log or the problem has no use for it.
type Block struct {
	Lines                     []int64
	Rewards, Propensities     []float64
	Scores                    [2][]float64
	ModelRewards, ModelValues []float64
	Units                     []string
	Marks                     []Mark
	// Labelled has each row's place in Labels. A place means the same in later blocks of a scan, until
	// one is Relabelled, so what follows from some labels is worked out once for all their rows.
	Labelled   []int32
	Labels     []Labels
	Relabelled bool
}

// Labels are the texts of a [Row] that a plan reads.
type Labels struct {
	Action             string
	Context, Permitted []string
}

// A Mark is a set of the flags of a [Row].
type Mark uint8

// The marks mean what the fields of [Row] with their names do.
const (
	Continues Mark = 1 << iota
	Pending
	Unfinished
)

// If returns the mark if set is true, and otherwise none.
func (m Mark) If(set bool) Mark {
	if set {
		return m
	}
	return 0
}

// A BlockLog is a Log that can also give its rows in blocks. [Sum] and [Evaluate] then read those.
type BlockLog interface {
	Log
	// ScanBlocks is like Scan. Unless actions is set, the labels may lack Action and Permitted.
	ScanBlocks(ctx context.Context, actions bool, visit func(*Block) error) error
}

// AppendRows appends the block's rows, which share its labels.
func (b *Block) AppendRows(rows []Row) []Row {
	for i, line := range b.Lines {
		var labels Labels
		if len(b.Labelled) > 0 {
			labels = b.Labels[b.Labelled[i]]
		}
		mark := cell(b.Marks, i)
		rows = append(rows, Row{
			Line: line, Reward: b.Rewards[i], Propensity: b.Propensities[i], Scores: [2]float64{cell(b.Scores[0], i), cell(b.Scores[1], i)},
			ModelReward: cell(b.ModelRewards, i), ModelValue: cell(b.ModelValues, i), Unit: cell(b.Units, i),
			Action: labels.Action, Context: labels.Context, Permitted: labels.Permitted,
			Continues: mark&Continues != 0, Pending: mark&Pending != 0, Unfinished: mark&Unfinished != 0,
		})
	}
	return rows
}

// cell is zero in a column that is empty.
func cell[T float64 | string | Mark](column []T, i int) (value T) {
	if i < len(column) {
		return column[i]
	}
	return value
}

// resized gives a column another length, and keeps what it held.
func resized[T int64 | int32 | float64 | string | Mark | Labels | term | place | *menu](column []T, length int) []T {
	return slices.Grow(column, max(0, length-len(column)))[:length]
}

var errMisshapen = errors.New("a block of the log lacks a column that the problem needs, or its columns do not fit together")

// fits reports whether the block has what these sides read.
func (b *Block) fits(sides []*side) bool {
	needed := []int{len(b.Rewards), len(b.Propensities)}
	for i, side := range sides {
		if side.situations.table == nil {
			needed = append(needed, len(b.Scores[i]))
		}
		if side.modelled {
			needed = append(needed, len(b.ModelRewards), len(b.ModelValues))
		}
	}
	for _, length := range []int{len(b.Units), len(b.Marks), len(b.Labelled)} {
		if length > 0 {
			needed = append(needed, length)
		}
	}
	return slices.Min(needed) == len(b.Lines) && slices.Max(needed) == len(b.Lines)
}

// A rowLog makes a BlockLog of any Log.
type rowLog struct{ Log }

func (l rowLog) ScanBlocks(ctx context.Context, actions bool, visit func(*Block) error) error {
	b := &Block{Relabelled: true}
	return l.Scan(ctx, func(rows []Row) error {
		for some := range slices.Chunk(rows, stepsAtOnce) {
			b.fill(some, actions)
			if err := visit(b); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *Block) fill(rows []Row, actions bool) {
	n := len(rows)
	for _, column := range []*[]float64{&b.Rewards, &b.Propensities, &b.Scores[0], &b.Scores[1], &b.ModelRewards, &b.ModelValues} {
		*column = resized(*column, n)
	}
	b.Lines, b.Units, b.Marks = resized(b.Lines, n), resized(b.Units, n), resized(b.Marks, n)
	labelled := actions
	for i := range rows {
		r := &rows[i]
		b.Lines[i], b.Rewards[i], b.Propensities[i], b.Units[i] = r.Line, r.Reward, r.Propensity, r.Unit
		b.Scores[0][i], b.Scores[1][i], b.ModelRewards[i], b.ModelValues[i] = r.Scores[0], r.Scores[1], r.ModelReward, r.ModelValue
		b.Marks[i] = Continues.If(r.Continues) | Pending.If(r.Pending) | Unfinished.If(r.Unfinished)
		labelled = labelled || len(r.Context) > 0
	}
	if !labelled {
		n = 0
	}
	b.Labelled, b.Labels = resized(b.Labelled, n), resized(b.Labels, n)
	for i := range n {
		b.Labelled[i], b.Labels[i] = int32(i), Labels{rows[i].Action, rows[i].Context, rows[i].Permitted}
	}
}
