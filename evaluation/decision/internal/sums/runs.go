package sums

import "github.com/plangate/plangate/evaluation"

// runs visits the steps in runs that share a stage: one step of a longer episode, or many episodes of one step.
// Begin is given the episodes that could make the next run, and returns where that ends.
func (s *steps) runs(begin func(from, limit int) (to int), visit func(from, to int)) {
	for from, limit := 0, 0; from < len(s.positions); {
		to := from + 1
		if s.positions[from].step() == 0 {
			if limit <= from {
				limit = max(to, s.singlesEnd(from))
			}
			to = begin(from, limit)
		}
		visit(from, to)
		from = to
	}
}

// singlesEnd is where the episodes of one step end, from an episode's start on.
func (s *steps) singlesEnd(from int) int {
	if !s.episodic {
		return len(s.positions)
	}
	for from < len(s.positions) && s.ends(from) {
		from++
	}
	return from
}

// addStages adds the unclipped weights to their stages.
func (a *adder) addStages(s *steps) {
	s.runs(func(_, limit int) int { return limit }, func(from, to int) {
		stage, first := stageOf(s.positions[from].step())
		for i, plan := range a.totals.Plans {
			if stage == len(plan.Stages) {
				plan.Stages = append(plan.Stages, StageWeights{})
			}
			raw := &plan.Stages[stage]
			now := *raw
			for _, w := range s.plans[i].Weights[from:to] {
				now = now.plus(StageWeights{w, w * w, w, w * w})
			}
			if first {
				raw.Reached, raw.ReachedSquares = now.Reached, now.ReachedSquares
			}
			if s.ends(from) {
				raw.Ended, raw.EndedSquares = now.Ended, now.EndedSquares
			}
		}
	})
}

// addGroups counts the episodes, and adds each to its stretch, its period and its unit.
func (a *adder) addGroups(s *steps) {
	for len(a.places) < len(s.positions) {
		a.places = append(a.places, int32(len(a.places)))
	}
	var group evaluation.Sums
	add := func(from, to int) { a.addRun(s, a.places[from:to], group) }

	s.runs(func(from, limit int) int {
		episode := int64(a.totals.Episodes)
		if group == nil || !a.stretches.Together(episode-1, episode) {
			group = a.stretches.At(episode, groupTables)
		}
		count := min(limit-from, int(a.stretches.Left(episode)))
		a.totals.Episodes += count
		return from + count
	}, add)

	var last int64
	s.runs(func(from, limit int) (to int) {
		if from == 0 || !a.periods.Together(last, s.times[from]) {
			last, group = s.times[from], a.periods.At(s.times[from], groupTables)
		}
		for to = from + 1; to < limit && a.periods.Together(last, s.times[to]); {
			to++
		}
		return to
	}, add)

	s.runs(func(_, limit int) int { return limit }, func(from, to int) { a.addToUnits(s, from, to) })
}

// addToUnits deals a run's steps to the groups of their units, which may be interleaved, and adds each group's at once.
func (a *adder) addToUnits(s *steps, from, to int) {
	dealt := make([]int, 0, unitGroups)
	for i, at := range s.positions[from:to] {
		places := &a.byUnit[at.unitGroup()]
		if *places = append(*places, int32(from+i)); len(*places) == 1 {
			dealt = append(dealt, at.unitGroup())
		}
	}
	for _, unit := range dealt {
		group := &a.totals.Grouping.ByUnit[unit]
		group.Table(groupTables-1, 0)
		a.addRun(s, a.byUnit[unit], *group)
		a.byUnit[unit] = a.byUnit[unit][:0]
	}
}

// addRun adds the steps at some places of one run.
func (a *adder) addRun(s *steps, places []int32, group evaluation.Sums) {
	from, n := int(places[0]), len(s.positions)
	step, episodes := s.positions[from].step(), (*[episodeTerms]float64)(group.Table(EpisodeTable, episodeTerms))
	if episodes[StepCount] += float64(len(places)); step == 0 {
		if episodes[EpisodeCount] += float64(len(places)); len(s.modelValues) > 0 {
			for _, j := range places {
				episodes[StartValue] += s.modelValues[j]
			}
		}
	}
	stage, first := stageOf(step)
	last, discount, width := s.ends(from), a.discounts[from], len(a.totals.Plans)*StageTerms
	table, rewards := group.Table(StageTable, (stage+1)*width)[stage*width:], s.rewards[:n]
	for i := range a.totals.Plans {
		terms := (*[StageTerms]float64)(table[i*StageTerms:])
		single, clipped, residuals := a.single[i][:n], a.clipped[i][:n], a.residuals[i][:n]
		sum, arrived, gone, weights, logged := terms[WeightedResidual], terms[Reached], terms[Ended], episodes[StepWeights+i], episodes[LoggedReturn]
		propensities, plain, weighted := s.propensities[:n], episodes[Propensities], episodes[WeightedPropensities]
		for _, j := range places {
			w := clipped[j]
			plain, weighted = plain+propensities[j], weighted+single[j]*propensities[j]
			sum, arrived, gone, weights, logged = sum+discount*w*residuals[j], arrived+w, gone+w, weights+single[j], logged+discount*rewards[j]
		}
		if terms[WeightedResidual], episodes[StepWeights+i] = sum, weights; i == 0 {
			episodes[LoggedReturn], episodes[Propensities], episodes[WeightedPropensities] = logged, plain, weighted
		}
		if first {
			terms[Reached] = arrived
		}
		if last {
			terms[Ended] = gone
		}
	}
}
