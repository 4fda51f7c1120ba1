package loop

import (
	"context"

	"github.com/plangate/plangate/evaluation"
)

// A study is a task together with the log that it is asked of.
type study struct {
	*task
	source  source
	summary *summary
}

// newStudy reads the log.
func newStudy(ctx context.Context, p Problem, log evaluation.Log, cache *Cache) (*study, error) {
	s, head, err := beginStudy(ctx, p, log, cache)
	if err != nil {
		return nil, err
	}
	return s.completed(ctx, head)
}

// beginStudy reads the log's head, and returns a study without sums beside that of the head.
func beginStudy(ctx context.Context, p Problem, log evaluation.Log, cache *Cache) (s, head *study, err error) {
	source, err := cache.open(ctx, p, log)
	if err != nil {
		return nil, nil, err
	}
	s = (&study{task: newTask(p, source.layout, source.frame), source: source}).seeing(p.layout())
	head, err = s.headStudy(ctx)
	return s, head, err
}

// completed is the study with its sums. The checks' sums depend on the history, so that is first
// chosen on the log's head. In the rare case that the whole log chooses another, it is read again.
func (s *study) completed(ctx context.Context, head *study) (_ *study, err error) {
	if s, err = s.summarised(ctx, head, head.chooseHistories()); err != nil {
		return nil, err
	}
	if s.summary.transitions == 0 {
		return nil, evaluation.NoRows("has no two consecutive rows in one unit and episode, so it shows no step of the plant: check the time, unit and episode columns")
	}
	if chosen := s.chooseHistories(); chosen != (histories{s.history, s.summary.view.seen.history}) {
		if s, err = s.summarised(ctx, head, chosen); err != nil {
			return nil, err
		}
	}
	if s.problem.Growing {
		s.level.Growing = max(1, s.samples(s.problem.method()))
	}
	return s, nil
}

// summarised is the study with the whole log summed for fits of the given histories.
func (s *study) summarised(ctx context.Context, head *study, h histories) (*study, error) {
	s = s.at(h.method)
	var err error
	s.summary, err = s.source.summary(ctx, s.recipe(head, h))
	return s, err
}

// seeing is the study with other columns in its fits.
func (s *study) seeing(l layout) *study {
	t := newTask(s.problem, l, s.source.frame.pick(view{stored: s.source.layout, seen: l}.columns()))
	t.level, t.settles = s.level, s.settles
	return &study{task: t, source: s.source, summary: s.summary}
}

func (s *study) view() view { return view{stored: s.source.layout, seen: s.layout} }

// at is the study with another history.
func (s *study) at(history int) *study {
	t := *s.task
	t.history = history
	return &study{task: &t, source: s.source, summary: s.summary}
}

// whole is the evidence of all groups together.
func (s *study) whole() evaluation.Sums {
	return s.evidence([]evaluation.Sums{s.summary.total}, allRows)[0]
}

// samples is what the method counts.
func (s *study) samples(method Method) int {
	if method == PDIS {
		return s.summary.episodes
	}
	return int(s.view().count(s.summary.total, everyRow, s.history, maxLags))
}

// fittedModel is the plant and the logger as the evidence shows them.
func (t *task) fittedModel(e evaluation.Sums) model {
	w, _ := t.fittedWorld(e)
	return model{task: t, world: w, plant: w.linear().lasting(), logger: t.fittedLogger(e), where: onFittedPlant}
}

// assumedModel is the fitted model with whatever was stated in its place. The task
// must have no history if the plant was stated.
func (t *task) assumedModel(e evaluation.Sums) model {
	m := t.fittedModel(e)
	if t.logger != nil {
		m.logger = *t.logger
	}
	if t.plant != nil {
		stated := linearPlant{rules: []rule{*t.plant}, drive: m.world.linear().drive}
		if stated.drive != nil {
			stated.drive.pushes[0] = pick(identity(t.observed()), span(0, t.observed()), span(t.states, t.observed()))
		}
		m.plant, m.world.plant, m.where = *t.plant, stated, onStatedPlant
	}
	return m
}
