package loop

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// rowsPerCoefficient is how many rows a regression needs to be worth making.
const rowsPerCoefficient = 10

// regress is the least-squares rule for the outputs given the inputs, both indices
// of gram. An input that earlier ones determine gets no weight, and is listed in idle.
func regress(gram matrix, inputs, outputs []int) (r rule, idle []int) {
	f, cross := factorise(pick(gram, inputs, inputs)), pick(gram, inputs, outputs)
	coefficients := transpose(f.solve(cross))
	residual := plus(pick(gram, outputs, outputs), -1, mul(coefficients, cross))
	freedom := max(1, gram.At(0, 0)-float64(len(f.kept)))
	noise := scaled(0.5/freedom, plus(residual, 1, transpose(residual)))
	return rule{reads: inputs, coefficients: coefficients, noise: noise}, gather(inputs, f.dropped)
}

// fitPlant is the rule for the next observations at zero next inputs and, if there are inputs,
// how those push them. It reports false if the rows do not show what the actions do.
func fitPlant(l layout, gram matrix) (plant rule, push matrix, ok bool) {
	moved := append(span(0, l.states), span(l.states+l.inputs, l.observed())...)
	plant, idle := regress(gram, l.causes(), gather(l.next(), moved))
	plant, ok = plant.spreadTo(moved, l.observed()), !slices.ContainsFunc(l.actionsAt(0), func(i int) bool { return slices.Contains(idle, i) })
	if l.inputs == 0 {
		return plant, nil, ok
	}
	push = pick(plant.over(l.size()+l.observed()), span(0, l.observed()), l.nextInputs())
	place(push, l.states, 0, identity(l.inputs))
	plant.reads = l.withoutTargets(span(0, l.size()))
	plant.coefficients = pick(plant.coefficients, span(0, l.observed()), span(0, len(plant.reads)))
	return plant, push, ok
}

// fitInputs regresses the next inputs on their own lags: no action affects them.
func fitInputs(l layout, gram matrix) rule {
	lags := []int{0}
	for lag := range l.history + 1 {
		lags = append(lags, l.inputsAt(lag)...)
	}
	inputs, _ := regress(gram, lags, l.nextInputs())
	return inputs
}

func fitLogger(l layout, gram matrix) rule {
	logger, _ := regress(gram, l.known(), l.actionsAt(0))
	return logger
}

// The tables of evidence: a group's sums cut down to what one fit reads.
const (
	// loggedCost is a count of transitions or episodes, and their total cost.
	loggedCost = iota
	// pooledGram is the sums of (y, x') over the rows that have the whole history.
	pooledGram
	// The two tables of FQE and that of the noise, as they are in the group.
	pooledFeatures
	pooledCross
	pooledNoise
	// pooledInputs is the group's inputGram.
	pooledInputs
	evidenceByDepth
)

// shallowGram is the table for the fit at a depth short of the history, and
// startGram that of the starts at a depth.
func shallowGram(depth int) int { return evidenceByDepth + 2*depth }
func startGram(depth int) int   { return evidenceByDepth + 2*depth + 1 }

// evidence cuts each group down to what the task's fit reads of the given rows.
func (s *study) evidence(groups []evaluation.Sums, rows rowSet) []evaluation.Sums {
	v, total := s.view(), s.summary.total
	evidence := make([]evaluation.Sums, len(groups))
	for g, group := range groups {
		e := make(evaluation.Sums, startGram(s.history)+1)
		e[pooledGram] = cells(v.gram(group, rows, maxLags))
		e[pooledInputs], evidence[g] = group.At(inputGram), e
		if s.horizon == 0 {
			present := v.withHistory(s.cost.history).gram(group, rows.costed(), maxLags)
			e[loggedCost] = []float64{present.At(0, 0), traceOf(s.cost.form(), present)}
			continue
		}
		e[loggedCost] = group.At(episodeCosts)
		for depth := range s.history {
			// An episode's first steps have little behind them, and so dynamics of their
			// own. Where few rows are that shallow, deeper ones stand in.
			deepest, shallow := depth, v.withHistory(depth)
			if v.count(total, everyRow, depth, depth) < float64(rowsPerCoefficient*shallow.seen.size()) {
				deepest = maxLags
			}
			e[shallowGram(depth)] = cells(shallow.gram(group, rows, deepest))
			e[startGram(depth)] = cells(shallow.gram(group, startRows, depth))
		}
		e[startGram(s.history)] = cells(v.gram(group, startRows, maxLags))
	}
	return evidence
}

// grams lists the evidence for the fit at each depth or, without a horizon, at the last.
func (t *task) grams(e evaluation.Sums, visit func(l layout, gram matrix)) {
	for depth := 0; t.horizon > 0 && depth < t.history; depth++ {
		visit(t.withHistory(depth), square(e[shallowGram(depth)]))
	}
	visit(t.layout, square(e[pooledGram]))
}

// fittedWorld is the least-squares plant with the logs' starts. It reports false if
// the evidence does not determine them.
func (t *task) fittedWorld(e evaluation.Sums) (world, bool) {
	var plant linearPlant
	if t.inputs > 0 {
		terms := 1 + t.filters() + t.inputs
		plant.drive = &drive{filtered: zeros(terms, terms)}
		if table := e.At(pooledInputs); len(table) > 0 {
			plant.drive.filtered = unpack(table, span(0, terms))
		}
	}
	determined := true
	t.grams(e, func(l layout, gram matrix) {
		r, push, ok := fitPlant(l, gram)
		if plant.rules, determined = append(plant.rules, r), determined && ok; t.inputs > 0 {
			plant.drive.pushes, plant.drive.lagged = append(plant.drive.pushes, push), append(plant.drive.lagged, fitInputs(l, gram))
		}
	})
	w := world{layout: t.layout, plant: plant, horizon: t.horizon}
	for depth := 0; t.horizon > 0 && depth <= t.history; depth++ {
		if gram := square(e[startGram(depth)]); gram.At(0, 0) > leastCount {
			law := lawOf(block(gram, 0, t.withHistory(depth).size())).padded(t.size())
			w.starts = append(w.starts, cohort{law: law, depth: depth, share: gram.At(0, 0)})
		}
	}
	return w, determined && (t.horizon == 0 || len(w.starts) > 0)
}

// leastCount tells a weighted count of rows from the rounding left where there are none.
const leastCount = 1e-6

func (t *task) fittedLogger(e evaluation.Sums) actor {
	logger := actor{byDepth: true}
	t.grams(e, func(l layout, gram matrix) { logger.rules = append(logger.rules, fitLogger(l, gram)) })
	return logger
}

// meanLoggedCost is the logs' own cost a step, or an episode.
func meanLoggedCost(e evaluation.Sums) float64 {
	if table := e.At(loggedCost); len(table) > 0 && table[0] > leastCount {
		return table[1] / table[0]
	}
	return math.NaN()
}
