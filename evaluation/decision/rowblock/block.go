package rowblock

import "errors"

// A Block is some rows, column by column. The columns mean what the fields of a decision.Row do.
// A column has a value for each of Lines, or is empty if the log or the problem has no use for it.
type Block struct {
	Lines, Times              []int64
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

// Labels are the texts of a row that a plan reads.
type Labels struct {
	Action             string
	Context, Permitted []string
}

// A Mark is a set of the flags of a row.
type Mark uint8

// The marks mean what the fields of a decision.Row with their names do.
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

// Mark returns the marks of a row.
func (b *Block) Mark(row int) Mark {
	if row < len(b.Marks) {
		return b.Marks[row]
	}
	return 0
}

// ErrMisshapen says that a block breaks the rules of [Block].
var ErrMisshapen = errors.New("a block of the log lacks a column that the problem needs, or its columns do not fit together")
