package fit

import (
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// The tables of evidence: a group's sums cut down to what one fit reads.
const (
	// loggedCost is a count of transitions or episodes, and their total cost.
	loggedCost = iota
	// PooledGram is the sums of (y, x') over the rows that have the whole history.
	PooledGram
	// The two tables of FQE and that of the noise, as they are in the group.
	pooledFeatures
	pooledCross
	PooledNoise
	// pooledInputs is the group's InputGram.
	pooledInputs
	// Presence is the group's table of that name.
	Presence
	evidenceByDepth
)

// ShallowGram is the table for the fit at a depth short of the history.
func ShallowGram(depth int) int { return evidenceByDepth + 2*depth }

// StartGram is the table of the starts at a depth.
func StartGram(depth int) int { return evidenceByDepth + 2*depth + 1 }

// Evidence cuts each group down to what the problem's fit reads of the given rows.
func Evidence(p *model.Problem, summary *sums.Summary, groups []evaluation.Sums, rows sums.RowSet) []evaluation.Sums {
	evidence := PackedEvidence(p, summary, groups, rows)
	for g, packed := range evidence {
		evidence[g] = Unpacked(p, summary, packed, rows)
	}
	return evidence
}

// PackedEvidence adds up as evidence does, and takes next to no memory. In place of the grams it has,
// from evidenceByDepth on, the group's own tables that they are read from.
func PackedEvidence(p *model.Problem, summary *sums.Summary, groups []evaluation.Sums, rows sums.RowSet) []evaluation.Sums {
	v := summary.SeenAs(p.Layout)
	evidence := make([]evaluation.Sums, len(groups))
	var form linalg.Matrix
	if !p.Derived && p.Horizon == 0 {
		form = p.Cost.Form()
	}
	for g, group := range groups {
		e := v.AppendRead(make(evaluation.Sums, evidenceByDepth, evidenceByDepth+sums.EpisodeCosts), group, rows, p.Horizon > 0)
		e[pooledInputs], e[Presence], evidence[g] = group.At(sums.InputGram), group.At(sums.Presence), e
		if form != nil {
			present := v.WithHistory(p.Cost.History).Gram(group, rows.Costed(), sums.MaxLags)
			e[loggedCost] = []float64{present.At(0, 0), linalg.TraceOf(form, present)}
		} else if !p.Derived {
			e[loggedCost] = group.At(sums.EpisodeCosts)
		}
	}
	return evidence
}

// Unpacked is the evidence in some packed evidence of the same rows.
func Unpacked(p *model.Problem, summary *sums.Summary, packed evaluation.Sums, rows sums.RowSet) evaluation.Sums {
	v, e := summary.SeenAs(p.Layout), make(evaluation.Sums, StartGram(p.History)+1)
	group := packed[copy(e[:evidenceByDepth], packed):]
	if e[PooledGram] = linalg.Data(v.Gram(group, rows, sums.MaxLags)); p.Derived || p.Horizon == 0 {
		return e
	}
	for depth := range p.History {
		// An episode's first steps have little behind them, and so dynamics of their
		// own. Where few rows are that shallow, deeper ones stand in.
		deepest, shallow := depth, v.WithHistory(depth)
		if v.Count(summary.Total, sums.EveryRow, depth, depth) < float64(model.RowsPerCoefficient*shallow.Seen.Size()) {
			deepest = sums.MaxLags
		}
		e[ShallowGram(depth)] = linalg.Data(shallow.Gram(group, rows, deepest))
		e[StartGram(depth)] = linalg.Data(shallow.Gram(group, sums.StartRows, depth))
	}
	e[StartGram(p.History)] = linalg.Data(v.Gram(group, sums.StartRows, sums.MaxLags))
	return e
}

// WholeEvidence is the evidence of all groups together.
func WholeEvidence(p *model.Problem, summary *sums.Summary) evaluation.Sums {
	return Evidence(p, summary, []evaluation.Sums{summary.Total}, sums.AllRows)[0]
}

// MeanLoggedCost is the logs' own cost a step, or an episode.
func MeanLoggedCost(e evaluation.Sums) float64 {
	if table := e.At(loggedCost); len(table) > 0 && table[0] > model.LeastCount {
		return table[1] / table[0]
	}
	return math.NaN()
}
