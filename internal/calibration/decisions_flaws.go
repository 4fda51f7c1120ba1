package calibration

import (
	"math"
	"math/rand/v2"

	"github.com/plangate/plangate/api/v1alpha1"
)

// routers lists the ways in which a router's log misleads. Production mostly splits its calls evenly, and the
// plan sends all to the new backend, so it moves half of them.
func routers() []Bandit {
	reversal := changing(func(place float64) float64 { return 0.12 - 0.2*float64(count(place > 0.75)) })
	row := func(name string, r router) Bandit { return Bandit{Name: "router: " + name, router: &r} }
	return []Bandit{
		row("nothing changes", router{world: changing(func(float64) float64 { return 0 }), moved: 0.5}),
		row("nothing changes, and the plan is scored", router{world: changing(func(float64) float64 { return 0 }), moved: 0.5, scored: true}),
		row("the better backend became the worse at 75 %", router{world: reversal, truth: -0.04, moved: 0.5}),
		row("the same, in a log sorted by user", router{world: reversal, truth: -0.04, moved: 0.5, byUser: true}),
		row("a novelty fades", router{world: changing(func(place float64) float64 { return 0.25*math.Exp(-3*place) - 0.25*math.Exp(-3) - 0.03 }), truth: -0.015, moved: 0.5}),
		row("a novelty fades evenly to nothing", router{world: changing(func(place float64) float64 { return 0.12 * (1 - place) }), moved: 0.5}),
		row("a faint novelty fades evenly to nothing (leaks)", router{world: changing(func(place float64) float64 { return 0.04 * (1 - place) }), moved: 0.5, leaks: true}),
		row("production improved half way", router{world: improved, share: 0.7, truth: -0.03, moved: 0.15}),
		row("production learned its tasks at 90 %", router{world: learned, context: []string{"task"}, truth: 0.75*0.05*0.08 - 0.25*0.95*0.05, moved: 0.275}),
		row("a steady logger, and two days' mix of tasks", router{world: daily(2), context: []string{"task"}, moved: 0.5}),
		row("a steady logger, and one day's mix of tasks", router{world: daily(1), context: []string{"task"}, moved: 0.5}),
		row("each backend has slow spells", router{world: spells, moved: 0.5}),
		row("one call in 2,000 hangs, reward.max stated", router{
			world: hangs, truth: 0.95 * 0.015, moved: 0.95, better: -0.1, reward: v1alpha1.Reward{Goal: v1alpha1.GoalMinimize, Min: new(0.0), Max: new(60.0)},
		}),
		row("the old backend's rewards arrive later", router{world: late(0.05), moved: 0.5}),
		row("the old backend's rewards arrive much later", router{world: late(0.15), moved: 0.5}),
		row("wrong propensities that cancel over a named column", router{world: wrongByTask, moved: 0.5, context: []string{"task", "region"}}),
		row("wrong propensities that cancel over time", router{world: wrongInTime, moved: 0.5, uncovered: true}),
		row("3 % of the plan is never logged", router{world: unlogged, scored: true, truth: -0.003, moved: 0.77}),
		row("100 users keep one backend", router{world: split, users: 100, moved: 0.5}),
		row("the same, and their column is not named", router{world: split, users: 100, moved: 0.5, unnamed: true, uncovered: true}),
		row("fitted on its own log, 5 contexts (leaks)", router{world: tasks(5), fitted: 1, moved: 0.5, leaks: true}),
		row("fitted on half of it, 5 contexts, trainedUntil", router{world: tasks(5), fitted: 0.5, declared: true, moved: 0.5}),
		row("fitted on its own log, 50 contexts (leaks)", router{world: tasks(50), fitted: 1, moved: 0.5, leaks: true}),
		row("fitted on half of it, 50 contexts, trainedUntil", router{world: tasks(50), fitted: 0.5, declared: true, moved: 0.5}),
	}
}

// changing is an even split, in which the new backend's lead depends on the place.
func changing(lead func(place float64) float64) world {
	return func(random *rand.Rand, gain float64) calls {
		return func(place float64, _ int) call { return route(random, 0.5, 0.5, 0.5+lead(place)+gain) }
	}
}

// improved sends the new backend, which leads by 15 points, a tenth of the calls and then nine tenths, less the gain.
func improved(random *rand.Rand, gain float64) calls {
	return func(place float64, _ int) call {
		return route(random, 0.1+(0.8-gain)*float64(count(place > 0.5)), 0.5, 0.65)
	}
}

// learned sends the new backend 30 % of the calls, and for the last tenth of the log nearly always takes the better
// backend for the task. The new one leads by 8 points on three tasks in four, and trails by 5 on the other.
func learned(random *rand.Rand, gain float64) calls {
	return func(place float64, _ int) call {
		task, share := count(random.IntN(4) == 0), 0.3
		if place > 0.9 {
			share = [2]float64{0.95, 0.05}[task]
		}
		c := route(random, share, 0.4, 0.4+[2]float64{0.08, -0.05}[task]+gain)
		c.task = task
		return c
	}
}

// daily has a logger that never changes, and that treats two tasks differently. Their mix swings once a day.
func daily(days float64) world {
	return func(random *rand.Rand, gain float64) calls {
		phase := random.Float64()
		return func(place float64, _ int) call {
			task := count(random.Float64() < 0.5+0.3*math.Sin(2*math.Pi*(days*place+phase)))
			c := route(random, [2]float64{0.3, 0.7}[task], 0.5, 0.5+gain)
			c.task = task
			return c
		}
	}
}

// spells moves each backend's mean by itself, by about 3 points, with a memory of 500 calls.
func spells(random *rand.Rand, gain float64) calls {
	const size, keep = 0.03, 1 - 1.0/500
	moods := [2]float64{size * random.NormFloat64(), size * random.NormFloat64()}
	return func(float64, int) call {
		for i := range moods {
			moods[i] = keep*moods[i] + size*math.Sqrt(1-keep*keep)*random.NormFloat64()
		}
		return route(random, 0.5, 0.5+moods[0], 0.5+moods[1]+gain)
	}
}

// hangs has latencies in seconds. The new backend gets one call in 20, and is quicker but for its hangs.
func hangs(random *rand.Rand, gain float64) calls {
	return func(float64, int) call {
		c := route(random, 0.05, 0, 0)
		if c.reward = 0.25 + 0.1*random.Float64(); c.toNew && random.IntN(2000) == 0 {
			c.reward = 60
		} else if c.toNew {
			c.reward += gain - 0.01486
		}
		return c
	}
}

// late writes 0 for a reward that has not arrived. The old backend's take a share of the log on average, and the new one's a third of that.
func late(delay float64) world {
	return func(random *rand.Rand, gain float64) calls {
		return func(place float64, _ int) call {
			return route(random, 0.5, 0.5*(1-math.Exp((place-1)/delay)), (0.5+gain)*(1-math.Exp(3*(place-1)/delay)))
		}
	}
}

// wrongByTask favours the new backend on easy tasks, and logs an even split. The regions leave each context few rows.
func wrongByTask(random *rand.Rand, gain float64) calls {
	return func(float64, int) call {
		easy := random.IntN(2)
		mean := 0.4 + 0.2*float64(easy)
		c := routed(random, random.Float64() < 0.35+0.3*float64(easy), 0.5, mean, mean+gain)
		c.task, c.region = easy, random.IntN(500)
		return c
	}
}

// wrongInTime ramps the new backend up while all rewards rise, and logs an even split.
func wrongInTime(random *rand.Rand, gain float64) calls {
	return func(place float64, _ int) call {
		return routed(random, random.Float64() < 0.2+0.6*place, 0.5, 0.35+0.3*place, 0.35+0.3*place+gain)
	}
}

// unlogged scores a plan that gives 97 % to the new backend, which leads by a little, and the rest to one that always fails.
func unlogged(random *rand.Rand, gain float64) calls {
	return func(float64, int) call {
		c := route(random, 0.2, 0.5, 0.5+0.012/0.77+gain)
		c.score *= 0.97
		return c
	}
}

// split gives each user one backend, and a mean reward of their own.
func split(random *rand.Rand, gain float64) calls {
	type habit struct {
		toNew bool
		mean  float64
	}
	habits := map[int]habit{}
	return func(_ float64, user int) call {
		h, known := habits[user]
		if !known {
			h = habit{random.IntN(2) == 0, 0.35 + 0.3*random.Float64()}
			habits[user] = h
		}
		return routed(random, h.toNew, 0.5, h.mean, h.mean+gain)
	}
}

// tasks has so many contexts, which are all alike.
func tasks(contexts int) world {
	return func(random *rand.Rand, gain float64) calls {
		return func(float64, int) call {
			c := route(random, 0.5, 0.5, 0.5+gain)
			c.task = random.IntN(contexts)
			return c
		}
	}
}
