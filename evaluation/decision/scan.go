package decision

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A side is what is kept of one plan's weights over the whole log.
type side struct {
	estimator
	situations *situations
	overall    coverage
	histogram  histogram
	stages     []stageWeights
	// lost sums discount × the weight that tempering took away, and residuals spans what it would
	// have multiplied.
	lost      float64
	residuals extent
	// The running weight, its logarithm and its tempered form belong to the step being added.
	weight, logWeight, tempered float64
}

// stageWeights has a stage's sums of untempered weights and of their squares.
type stageWeights struct {
	firstStep               int
	reached, reachedSquares float64
	ended, endedSquares     float64
}

// A scan sums a log.
type scan struct {
	problem  Problem
	bounds   extent
	discount float64
	// sides has the plan and, if there is one, the baseline.
	sides    []*side
	grouping grouping
	targets  []*evaluation.Sums

	// open is the episode being read.
	open                []step
	unitGroup           int
	pending, unfinished bool

	counts   Result
	episodes int64
	rewards  extent
	// length sums the discounts of all steps.
	length float64
	// planRoom and differenceRoom say how far one outcome that the log happens to lack would move
	// the answer.
	planRoom, differenceRoom room
	exact                    exactSums
	// weighted and weightedSquares sum w r and its square.
	weighted, weightedSquares float64
}

func newScan(p Problem) *scan {
	s := &scan{problem: p, bounds: p.bounds(), discount: p.discount(), rewards: emptyExtent()}
	s.grouping.byOrder.Limit = mostGroups
	for i, plan := range []Plan{p.Plan, p.Baseline} {
		if plan != nil {
			added := &side{estimator: estimators[p.method()], situations: newSituations(plan, i, p.Context), residuals: emptyExtent()}
			added.modelled = added.modelled && i == 0
			s.sides = append(s.sides, added)
		}
	}
	return s
}

func (s *scan) take(rows []Row) error {
	for i := range rows {
		r := &rows[i]
		if !r.Continues {
			if err := s.closeEpisode(); err != nil {
				return err
			}
		}
		if len(s.open) == 0 {
			s.unitGroup, s.pending = groupOf(r.Unit), false
		}
		if !(r.Propensity > 0 && r.Propensity <= 1) {
			return &RowError{r.Line, FieldPropensity, notAProbability(r.Propensity)}
		}
		if len(s.open) == MaxSteps {
			return &RowError{r.Line, FieldEpisode, fmt.Sprintf("has more than %d steps, which is the limit", MaxSteps)}
		}
		s.open = append(s.open, step{line: r.Line, reward: r.Reward, propensity: r.Propensity, modelReward: r.ModelReward, modelValue: r.ModelValue})
		for j, side := range s.sides {
			var err error
			if s.open[len(s.open)-1].readings[j], err = side.situations.read(r); err != nil {
				return err
			}
		}
		s.pending, s.unfinished = s.pending || r.Pending, r.Unfinished
	}
	return nil
}

// closeEpisode adds the open episode, or counts it as left out.
func (s *scan) closeEpisode() error {
	steps := s.open
	switch s.open = s.open[:0]; {
	case len(steps) == 0:
		return nil
	case s.pending:
		s.counts.PendingRows += len(steps)
		return nil
	case s.unfinished:
		s.counts.UnfinishedRows, s.counts.UnfinishedEpisodes = s.counts.UnfinishedRows+len(steps), s.counts.UnfinishedEpisodes+1
		return nil
	}
	for i := range steps {
		if err := steps[i].check(s.bounds, s.sides[0].modelled); err != nil {
			return err
		}
	}
	s.targets = s.grouping.targets(s.targets, s.episodes, s.unitGroup)
	s.episodes, s.counts.Rows = s.episodes+1, s.counts.Rows+len(steps)
	logged, discount := 0.0, 1.0
	for t := range steps {
		s.addStep(steps, t, discount)
		logged, discount = logged+discount*steps[t].reward, discount*s.discount
	}
	for _, target := range s.targets {
		table := target.Table(0, episodeTerms)
		table[episodeCount]++
		table[loggedReturn] += logged
		if s.sides[0].modelled {
			table[startValue] += steps[0].modelValue
		}
	}
	return nil
}

func (s *scan) addStep(steps []step, t int, discount float64) {
	now, last := &steps[t], t == len(steps)-1
	stage, first := stageOf(t)
	for i, side := range s.sides {
		side.weigh(now.readings[i], now.propensity, t, s.problem.Clip)
		side.reach(stage, t, first, last)
		residual := now.reward
		if side.modelled {
			if residual -= now.modelReward; !last {
				residual += s.discount * steps[t+1].modelValue
			}
		}
		side.residuals.add(residual)
		side.lost += discount * (side.weight - side.tempered)
		for _, target := range s.targets {
			terms := target.Table(1+stage, len(s.sides)*stageTerms)[i*stageTerms:]
			terms[weightedResidual] += discount * side.tempered * residual
			if first {
				terms[reached] += side.tempered
			}
			if last {
				terms[ended] += side.tempered
			}
		}
	}
	plan, other := s.sides[0], 1.0
	if len(s.sides) > 1 {
		other = s.sides[1].tempered
	}
	s.rewards.add(now.reward)
	s.length += discount
	s.planRoom.add(discount*plan.tempered, now.reward)
	s.differenceRoom.add(discount*(plan.tempered-other), now.reward)
	s.exact.add(plan.weight, (now.reward-s.bounds.low)/(s.bounds.high-s.bounds.low))
	weighted := discount * plan.weight * math.Abs(now.reward)
	s.weighted, s.weightedSquares = s.weighted+weighted, s.weightedSquares+weighted*weighted
}

// weigh multiplies the step's ratio into the running weight, in logarithms after the first step, so
// that a long episode neither overflows nor underflows on the way.
func (s *side) weigh(r reading, propensity float64, t int, clip *float64) {
	ratio := r.probability / propensity
	s.overall.add(ratio, propensity)
	r.situation.add(ratio, propensity)
	if r.menu != nil {
		r.menu.rows++
	}
	if t == 0 {
		s.weight = ratio
	} else {
		if t == 1 {
			s.logWeight = math.Log(s.weight)
		}
		s.logWeight += math.Log(ratio)
		s.weight = math.Exp(s.logWeight)
	}
	s.histogram.add(s.weight)
	if s.tempered = s.weight; clip != nil {
		s.tempered = s.temper(s.weight, *clip)
	}
}

func (s *side) reach(stage, t int, first, last bool) {
	if stage == len(s.stages) {
		s.stages = append(s.stages, stageWeights{firstStep: t})
	}
	at := &s.stages[stage]
	if first {
		at.reached, at.reachedSquares = at.reached+s.weight, at.reachedSquares+s.weight*s.weight
	}
	if last {
		at.ended, at.endedSquares = at.ended+s.weight, at.endedSquares+s.weight*s.weight
	}
}
