package calibration

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
)

// A Bandit is a row of the table for decisions. It has three actions, whose mean rewards are evenly
// spaced, so that plans can trade the middle one for the outer two at no gain.
type Bandit struct {
	Name   string
	logger [3]float64
	// means is each action's mean reward, which is 0 or 1 or, if skewed, log-normal.
	means  [3]float64
	skewed bool
	// episodes is the log's length, and steps each episode's. Over an episode, a step's mean reward is
	// the average of its own action's and the last one's.
	episodes, steps int
	// users, if positive, deals the rows among so many units, each with its own taste for the last action.
	users int
	// looks, if positive, is how often the log is judged as it grows, and bounded states the rewards' range.
	looks   int
	bounded bool
	// router, if set, takes the place of all the above but the name.
	router *router
}

// Bandits lists the rows for decisions.
func Bandits() []Bandit {
	common, even := [3]float64{0.3, 0.4, 0.5}, [3]float64{0.2, 0.6, 0.2}
	heavy := [3]float64{0.01, 0.98, 0.01}
	return append([]Bandit{
		{Name: "common rewards", logger: even, means: common, episodes: 4000, steps: 1},
		{Name: "rare rewards", logger: even, means: [3]float64{0.0005, 0.002, 0.0035}, episodes: 10000, steps: 1},
		{Name: "heavy weights", logger: heavy, means: common, episodes: 10000, steps: 1},
		{Name: "heavy weights, rare rewards", logger: heavy, means: [3]float64{0.002, 0.01, 0.018}, episodes: 10000, steps: 1},
		{Name: "skewed rewards", logger: even, means: [3]float64{100, 200, 300}, skewed: true, episodes: 4000, steps: 1},
		{Name: "200 users", logger: even, means: common, episodes: 8000, steps: 1, users: 200},
		{Name: "episodes of 5 steps", logger: even, means: common, episodes: 4000, steps: 5},
		{Name: "500 looks, reward bounds stated", logger: even, means: common, episodes: 5000, steps: 1, looks: 500, bounded: true},
		{Name: "500 looks, no bounds", logger: even, means: common, episodes: 5000, steps: 1, looks: 500},
	}, routers()...)
}

func pick(probabilities [3]float64, random *rand.Rand) int {
	u := random.Float64()
	return count(u > probabilities[0]) + count(u > probabilities[0]+probabilities[1])
}

var actionNames = [3]string{"low", "middle", "high"}

func (b Bandit) log(random *rand.Rand) decision.Rows {
	rows, tastes := make(decision.Rows, 0, b.episodes*b.steps), make([]float64, b.users)
	for i := range tastes {
		tastes[i] = 0.8 * (random.Float64() - 0.5)
	}
	for range b.episodes {
		last := 0.0
		for t := range b.steps {
			action := pick(b.logger, random)
			row := decision.Row{Action: actionNames[action], Propensity: b.logger[action], Continues: t > 0}
			mean := b.means[action]
			if t > 0 {
				mean = (mean + last) / 2
			}
			if last = b.means[action]; b.users > 0 {
				user := random.IntN(b.users)
				row.Unit, mean = string(rune('0'+user)), mean+tastes[user]*float64(action/2)
			}
			if row.Reward = float64(count(random.Float64() < mean)); b.skewed {
				row.Reward = mean * math.Exp(1.5*random.NormFloat64()-1.5*1.5/2)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// A wager is a plan and the goal that it is judged by.
type wager struct {
	candidate
	probabilities [3]float64
	goal          decision.Goal
}

// wagers has two plans exactly as good as the logger, each under both goals, and then a better one.
func (b Bandit) wagers() (list []wager) {
	add := func(name string, probabilities [3]float64, goal decision.Goal, equal bool) {
		w := wager{candidate{name: name + ", " + string(goal), equal: equal}, probabilities, goal}
		for action, p := range probabilities {
			w.difference += float64(b.steps) * (p - b.logger[action]) * b.means[action]
		}
		list = append(list, w)
	}
	for _, goal := range []decision.Goal{decision.Maximize, decision.Minimize} {
		add("bolder", [3]float64{0.4, 0.2, 0.4}, goal, true)
		// A look costs as much as a log, and the bolder plan is the harder one.
		if b.looks == 0 {
			add("more timid", [3]float64{0, 1, 0}, goal, true)
		}
	}
	add("better", [3]float64{0, 0.5, 0.5}, decision.Maximize, false)
	return list
}

// Measure runs the default on logs of the bandit.
func (b Bandit) Measure(ctx context.Context, settings Settings) (Row, error) {
	if b.router != nil {
		tallies, err := b.router.measure(ctx, settings)
		return b.row(tallies), err
	}
	wagers := b.wagers()
	candidates := make([]candidate, len(wagers))
	for i, w := range wagers {
		candidates[i] = w.candidate
	}
	tallies, err := tally(ctx, candidates, settings, func(ctx context.Context, random *rand.Rand) ([][]judgement, error) {
		rows, judgements := b.log(random), make([][]judgement, len(wagers))
		for i, w := range wagers {
			for look := range max(1, b.looks) {
				result, err := decision.Evaluate(ctx, b.problem(w), rows[:len(rows)*(look+1)/max(1, b.looks)])
				if err != nil {
					return nil, err
				}
				j := judgement{verdict: result.Verdict(0), flagged: slices.ContainsFunc(result.Checks, func(c evaluation.Check) bool { return !c.Passed })}
				if j.verdict != evaluation.Infeasible {
					j.difference = result.Estimate.Difference
				}
				judgements[i] = append(judgements[i], j)
			}
		}
		return judgements, nil
	})
	return b.row(tallies), err
}

func (b Bandit) row(tallies []Tally) Row {
	s := Scenario{Name: b.Name, system: system{Loop: Loop{Name: "decisions"}}}
	if r := b.router; r != nil {
		s.Late, s.Slow = r.leaks, r.uncovered
	}
	return Row{Scenario: s, Judge: Default.Name, Tallies: tallies}
}

func (b Bandit) problem(w wager) decision.Problem {
	entry := decision.Entry{Probabilities: map[string]float64{}}
	for action, p := range w.probabilities {
		entry.Probabilities[actionNames[action]] = p
	}
	p := decision.Problem{Plan: decision.Table{Entries: []decision.Entry{entry}}, Goal: w.goal, Growing: b.looks > 0}
	if b.bounded {
		p.Min, p.Max = new(0.0), new(1.0)
	}
	return p
}
