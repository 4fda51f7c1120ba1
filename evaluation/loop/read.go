package loop

import (
	"context"
	"sync"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A summed is a problem in the scaled units of a log, with the sums of that log or of its head.
type summed struct {
	problem *model.Problem
	source  sums.Source
	summary *sums.Summary
	// rows is the head. claims is what was stated of the actions' movement, and id what came of it.
	rows   *sums.Rows
	claims excitation.Claims
	id     excitation.Identification
	// rereadable is false if only the head and the sums are at hand.
	rereadable bool
}

// whole reports whether the head is all of the log. The source cannot say, since it may have been given only the head.
func (s summed) whole() bool {
	transitions := 0
	for row := range s.rows.Len() {
		if s.rows.Followed(row) {
			transitions++
		}
	}
	return transitions == s.summary.Transitions
}

// A summariseFunc gives the sums that a spec asks for.
type summariseFunc func(context.Context, *sums.Spec) (*sums.Summary, error)

// read sums a log. The checks' sums depend on the history, so that is first chosen on the log's head.
// In the rare case that the whole log chooses another, it is summed again.
func (c *Cache) read(ctx context.Context, p Problem, log evaluation.Log, sum summariseFunc) (summed, error) {
	head, err := c.readHead(ctx, p, log)
	if err != nil {
		return summed{}, err
	}
	_, h := p.choose(head, head.summary)
	summary, err := sum(ctx, p.spec(head, h))
	if err != nil {
		return summed{}, err
	}
	if summary.Transitions == 0 {
		return summed{}, evaluation.NoRows("has no two consecutive rows in one unit and episode, so it shows no step of the plant: check the time, unit and episode columns")
	}
	s := head
	id, chosen := p.choose(head, summary)
	if chosen != h {
		summary, err = sum(ctx, p.spec(head, chosen))
	}
	s.problem, s.summary, s.id = head.problem.WithLags(chosen.Method), summary, id
	s.problem.Instruments = id.Instruments
	return s, err
}

// choose finds what a summary's evidence rests on, and the histories that it calls for. Instruments take the longest.
func (p Problem) choose(head summed, summary *sums.Summary) (id excitation.Identification, h fit.Histories) {
	choice := p.historyChoice()
	if !p.Unchecked {
		id = excitation.Identify(head.problem.Layout, head.claims, summary)
	}
	if h = choice.Choose(head.problem, summary); id.Instruments.Used {
		if h.Checks = max(h.Checks, fit.DeepestUseful(head.problem.Layout, summary, sums.MaxLags)); p.Method != FQE {
			h.Method = h.Checks
		}
	}
	return id, h
}

// readHead sums a log's head, unless nothing will ask for those sums.
func (c *Cache) readHead(ctx context.Context, p Problem, log evaluation.Log) (head summed, err error) {
	if head.source, err = c.open(ctx, p, log); err != nil {
		return head, err
	}
	seen := sums.View{Stored: head.source.Layout, Seen: p.layout()}
	if head.problem = p.compile(p.layout(), head.source.Scaler.Pick(seen.Columns())); p.historyChoice().ReadsLog() {
		head.summary, err = c.summarise(ctx, sums.HeadSpec(head.source, p.layout()))
	}
	if err != nil {
		return head, err
	}
	head.rows, head.claims = head.source.HeadRows(head.problem.Horizon), excitation.Claims{Randomised: p.Randomised, Dithers: p.dithered(), Head: head.summary}
	if p.Logger != nil && !p.Unchecked {
		head.claims.Logger = excitation.TestLogger(head.problem, head.rows, head.claims.Dithers, excitation.Variety(head.problem.Layout, head.summary))
	}
	return head, nil
}

// dithered lists the actions that have dither columns.
func (p Problem) dithered() (actions []int) {
	for action, column := range p.Dither {
		if column != "" {
			actions = append(actions, action)
		}
	}
	return actions
}

func (p Problem) historyChoice() fit.HistoryChoice {
	return fit.HistoryChoice{Stated: p.History, Narrow: p.Method == FQE, Unchecked: p.Unchecked}
}

// spec asks for the sums that the problem's methods and checks need, at the given histories.
func (p Problem) spec(head summed, h fit.Histories) *sums.Spec {
	problem, seen := head.problem, sums.View{Stored: head.source.Layout, Seen: head.problem.Layout}
	spec := &sums.Spec{Source: head.source, View: seen.WithHistory(h.Checks), MethodHistory: h.Method, Horizon: problem.Horizon, Cost: problem.Cost}
	if p.triesFQE(problem.WithHistory(h.Method)) {
		spec.Features = new(seen.WithHistory(h.Method))
	}
	if !p.Unchecked {
		spec.Pilot = sync.OnceValue(func() *sums.Pilot { return fit.Pilot(problem.WithHistory(h.Checks), head.summary, head.source.Sample) })
		spec.TimelineHistory = max(h.Checks, fit.LoggerHistory(problem.Layout, head.summary))
	}
	return spec
}
