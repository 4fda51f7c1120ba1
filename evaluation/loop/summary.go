package loop

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// mostGroups bounds the groups kept. A long log has more than half as many.
	mostGroups = 80
	// mostDrivenGroups bounds the stretches of time where there are inputs, which stay put for
	// long and so tie short neighbours together.
	mostDrivenGroups = 16
	// mostWideGroups bounds the groups of a log with many columns: each costs a fit of its own, whose
	// time grows with their cube.
	mostWideGroups = 24
	// fewestClusters is how many units, or episodes, it takes to group by them
	// and not by time.
	fewestClusters = 20
	// mostStretches bounds the timeline, and so sets how late a change can be seen.
	mostStretches = 256
)

// A recipe says what to sum besides the lagged second moments.
type recipe struct {
	// view is the layout of the checks' fits, with their history.
	view view
	// features, if not nil, asks for FQE's fourth-order sums in that view.
	features *view
	// pilot, if not nil, asks for the checks' sums.
	pilot *pilot
	// timelineHistory is how far back the timeline reaches.
	timelineHistory int
	// horizon, if positive, asks for the starts and costs of episodes.
	horizon int
	cost    stepCost
}

// A summary is all that is kept of a log. It does not depend on the plan, nor,
// without a horizon, on the cost.
type summary struct {
	recipe
	groups []evaluation.Sums
	total  evaluation.Sums
	// timeline has everyRow and inputGram for short stretches of time.
	timeline []evaluation.Sums
	// ranges has the least and the greatest value of each action.
	ranges [][2]float64
	// firstStart and lastStart are the ticks at which episodes or windows began.
	firstStart, lastStart int64

	// runs counts the first rows of units and episodes.
	transitions, units, runs int
	episodes, shortEpisodes  int
	// longestRuns has the rows with an action in each of the longest runs that could start a horizon.
	longestRuns []int
	// episodic is true if the log has episodes of its own.
	episodic bool
}

// Totals are a summary in the making, and add over the parts of a log.
type totals struct {
	// Until there are enough clusters to group by, both groupings are kept.
	ByTime, ByCluster, Stretches evaluation.Groups
	Clustered                    bool

	Ranges                [][2]float64
	FirstStart, LastStart int64
	// Begun and Complete count the episodes or windows that a horizon is measured on.
	Transitions, Units, Runs, LastEpisode, Begun, Complete int
	LongestRuns                                            []int
}

func newTotals(l layout) *totals {
	return &totals{
		ByTime: evaluation.Groups{Limit: mostGroups}, ByCluster: evaluation.Groups{Limit: mostGroups}, Stretches: evaluation.Groups{Limit: mostStretches},
		Ranges:     slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, l.actions),
		FirstStart: math.MaxInt64, LastStart: math.MinInt64,
	}
}

// join adds a later part's totals, with so much added to its ticks and to its clusters' numbers. add
// copies their groups, or takes them.
func (t *totals) join(later *totals, ticks int64, clusters int, add func(to, from *evaluation.Groups, offset int64)) {
	add(&t.ByCluster, &later.ByCluster, int64(clusters))
	add(&t.Stretches, &later.Stretches, ticks)
	if t.Clustered = t.Clustered || later.Clustered; t.Clustered {
		t.ByTime = evaluation.Groups{Limit: mostGroups}
	} else {
		add(&t.ByTime, &later.ByTime, ticks)
	}
	for i, r := range later.Ranges {
		t.Ranges[i] = [2]float64{min(t.Ranges[i][0], r[0]), max(t.Ranges[i][1], r[1])}
	}
	if later.FirstStart <= later.LastStart {
		t.FirstStart, t.LastStart = min(t.FirstStart, later.FirstStart+ticks), max(t.LastStart, later.LastStart+ticks)
	}
	t.Transitions, t.Runs, t.LastEpisode = t.Transitions+later.Transitions, t.Runs+later.Runs, t.LastEpisode+later.LastEpisode
	t.Begun, t.Complete = t.Begun+later.Begun, t.Complete+later.Complete
	for _, run := range later.LongestRuns {
		t.LongestRuns = longest(t.LongestRuns, run)
	}
}

// longest adds a run to the longest few.
func longest(runs []int, run int) []int {
	if len(runs) < fewestEpisodes {
		return append(runs, run)
	}
	if shortest := slices.Min(runs); run > shortest {
		runs[slices.Index(runs, shortest)] = run
	}
	return runs
}

// summary shares the totals' tables, and changes none.
func (t *totals) summary(r recipe) *summary {
	z := &summary{
		recipe: r, groups: t.ByTime.List(), timeline: t.Stretches.List(), ranges: t.Ranges, firstStart: t.FirstStart, lastStart: t.LastStart,
		transitions: t.Transitions, units: t.Units, runs: t.Runs, episodes: t.Complete, shortEpisodes: t.Begun - t.Complete,
		longestRuns: slices.Clone(t.LongestRuns), episodic: t.LastEpisode > 0,
	}
	if z.episodic && r.horizon > 0 {
		z.shortEpisodes = t.LastEpisode - t.Complete
	}
	if t.Clustered {
		z.groups = t.ByCluster.List()
	} else if r.view.stored.inputs > 0 {
		z.groups = evaluation.Merged(z.groups, mostDrivenGroups)
	}
	if r.view.stored.width() > mostAutoFeatures {
		z.groups = evaluation.Merged(z.groups, mostWideGroups)
	}
	z.total = evaluation.Total(z.groups)
	return z
}
