package excitation

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A controller's memory is fitted anew to each segment of rows. One ends where an action is held back, since
// controllers differ in what they remember of that, and before a log's rounding can add up.
const (
	longestSegment = 512
	// spareRows is how many rows more than its memory has entries a segment needs.
	spareRows = 4
	// steadyRows is the length from which fitting the memory ties a segment's residuals too little to matter.
	steadyRows = 64
)

// residuals is the logged actions less what a stated logger would have done.
type residuals struct {
	// tested lists the rows. steady lists the places in it that follow another of their segment.
	tested, steady []int
	// values and squares have a list for each action. Where an actuator hides the command they are expectations.
	values, squares [][]float64
	// stated is the variance that each action's residuals should have.
	stated []float64
}

// A segmentFit follows a logger along the rows.
type segmentFit struct {
	residuals
	log     *sums.Rows
	dithers []int
	// shift is how many rows late the actions are taken to be.
	shift int
	Commands
	run *model.Run
	// echoes has, for each step of a segment, how the actions depend on the memory that it began with.
	echoes []linalg.Matrix
	// wanted has each row's actions in the open segment, had it begun with no memory.
	wanted []float64
}

func residualsOf(logger model.LinearGaussian, commands Commands, dithers []int, shift int) *residuals {
	log, l := commands.rows, commands.rows.Layout
	f := segmentFit{log: log, Commands: commands, dithers: dithers, shift: shift, run: model.NewRun(logger, l.Actions)}
	f.values, f.squares, f.echoes = make([][]float64, l.Actions), make([][]float64, l.Actions), f.run.Echoes(longestSegment)
	for action := range l.Actions {
		f.stated = append(f.stated, logger.Noise.At(action, action))
		f.values[action], f.squares[action] = make([]float64, 0, log.Len()), make([]float64, 0, log.Len())
	}
	f.tested, f.steady = make([]int, 0, log.Len()), make([]int, 0, log.Len())
	for _, action := range dithers {
		f.stated[action] = 0
	}
	return f.follow()
}

func (f *segmentFit) follow() *residuals {
	l, first := f.log.Layout, 0
	observed := make([]float64, l.Observed())
	for row := range f.log.Len() - f.shift {
		usable := f.log.Places[row+f.shift].Acted && (f.shift == 0 || f.log.Followed(row))
		if !usable || f.log.Places[row].Depth == 0 || row-first == longestSegment {
			f.close(first)
		}
		if !usable {
			continue
		}
		if len(f.wanted) == 0 {
			first = row
		}
		f.log.Row(observed, row)
		f.wanted = append(f.wanted, f.run.Step(observed)...)
		for i, action := range f.dithers {
			f.wanted[len(f.wanted)-l.Actions+action] += f.log.Dither(i, len(f.dithers), row+f.shift, action)
		}
		if f.echoes != nil && f.held(row+f.shift) {
			f.close(first)
		}
	}
	f.close(first)
	return &f.residuals
}

// close adds the residuals of the open segment.
func (f *segmentFit) close(first int) {
	actions := len(f.stated)
	count, freedom := len(f.wanted)/actions, 1.0
	defer func() { f.wanted = f.wanted[:0]; f.run.Forget() }()
	if f.echoes != nil {
		if count < f.run.Memory()+spareRows {
			return
		}
		freedom = f.fitMemory(first, count)
	}
	for step := range count {
		if step > 0 && (f.echoes == nil || count >= steadyRows) {
			f.steady = append(f.steady, len(f.tested))
		}
		f.tested = append(f.tested, first+step)
		for action := range actions {
			low, high := f.between(first+step+f.shift, action)
			value, square := censored(low, high, f.wanted[step*actions+action], math.Sqrt(f.stated[action]))
			f.values[action], f.squares[action] = append(f.values[action], value), append(f.squares[action], square/freedom)
		}
	}
}

// fitMemory adds to the wanted actions the echo of the memory that best explains the segment. It returns
// the share of the residuals' freedom that is left.
func (f *segmentFit) fitMemory(first, count int) float64 {
	actions, memory := len(f.stated), f.run.Memory()
	gram, cross := linalg.Zeros(memory, memory), make([]float64, memory)
	for step := range count {
		for action := 0; action < actions && !f.held(first+step+f.shift); action++ {
			echo := f.echoes[step].RawRowView(action)
			floats.AddScaled(cross, f.log.Action(action)[first+step+f.shift]-f.wanted[step*actions+action], echo)
			for i, e := range echo {
				floats.AddScaled(gram.RawRowView(i), e, echo)
			}
		}
	}
	factor := linalg.Factorise(gram)
	start := linalg.Data(factor.Solve(mat.NewDense(memory, 1, cross)))
	for at := range f.wanted {
		f.wanted[at] += floats.Dot(f.echoes[at/actions].RawRowView(at%actions), start)
	}
	return 1 - float64(len(factor.Kept))/float64(len(f.wanted))
}
