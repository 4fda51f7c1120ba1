package sums

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// Totals are a summary in the making, and add over the parts of a log.
type Totals struct {
	// Until there are enough clusters to group by, both groupings are kept.
	ByTime, ByCluster, Stretches evaluation.Groups
	Clustered                    bool
	// ByLevel has the levels of each of the first inputs.
	ByLevel []evaluation.Groups
	// Outliers has the first lines of outlying rows.
	Outliers []int64

	Ranges                [][2]float64
	FirstStart, LastStart int64
	// Begun and Complete count the episodes or windows that a horizon is measured on.
	Transitions, Units, Runs, LastEpisode, Begun, Complete int
	LongestRuns                                            []int
}

// NewTotals is the totals of no rows.
func NewTotals(l model.Layout) *Totals {
	return &Totals{
		ByTime: evaluation.Groups{Limit: MostGroups}, ByCluster: evaluation.Groups{Limit: MostGroups}, Stretches: evaluation.Groups{Limit: mostStretches},
		ByLevel:    slices.Repeat([]evaluation.Groups{{Limit: Levels}}, min(l.Inputs, MostLevelled)),
		Ranges:     slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, l.Actions),
		FirstStart: math.MaxInt64, LastStart: math.MinInt64,
	}
}

// Reserved is empty totals whose stretches of time have the length that the head calls for, which
// saves summing the first rows one by one.
func (s Source) Reserved() *Totals {
	t := NewTotals(s.Layout)
	s.Reserve(&t.ByTime)
	s.Reserve(&t.Stretches)
	return t
}

// Join adds a later part's totals, with so much added to its ticks and to its clusters' numbers. add
// copies their groups, or takes them.
func (t *Totals) Join(later *Totals, ticks int64, clusters int, add func(to, from *evaluation.Groups, offset int64)) {
	add(&t.ByCluster, &later.ByCluster, int64(clusters))
	add(&t.Stretches, &later.Stretches, ticks)
	if t.Clustered = t.Clustered || later.Clustered; t.Clustered {
		t.ByTime = evaluation.Groups{Limit: MostGroups}
	} else {
		add(&t.ByTime, &later.ByTime, ticks)
	}
	for i := range later.ByLevel {
		add(&t.ByLevel[i], &later.ByLevel[i], 0)
	}
	t.addOutliers(later.Outliers)
	for i, r := range later.Ranges {
		t.Ranges[i] = [2]float64{min(t.Ranges[i][0], r[0]), max(t.Ranges[i][1], r[1])}
	}
	if later.FirstStart <= later.LastStart {
		t.FirstStart, t.LastStart = min(t.FirstStart, later.FirstStart+ticks), max(t.LastStart, later.LastStart+ticks)
	}
	t.Transitions, t.Runs, t.LastEpisode = t.Transitions+later.Transitions, t.Runs+later.Runs, t.LastEpisode+later.LastEpisode
	t.Begun, t.Complete = t.Begun+later.Begun, t.Complete+later.Complete
	for _, run := range later.LongestRuns {
		t.LongestRuns = Longest(t.LongestRuns, run)
	}
}

// MostNamed is the most outlying rows that are named.
const MostNamed = 8

func (t *Totals) addOutliers(lines []int64) {
	t.Outliers = append(t.Outliers, lines...)
	slices.Sort(t.Outliers)
	t.Outliers = t.Outliers[:min(len(t.Outliers), MostNamed)]
}

// Longest adds a run to the longest few.
func Longest(runs []int, run int) []int {
	if len(runs) < FewestEpisodes {
		return append(runs, run)
	}
	if shortest := slices.Min(runs); run > shortest {
		runs[slices.Index(runs, shortest)] = run
	}
	return runs
}

// Summary shares the totals' tables, and changes none.
func (t *Totals) Summary(spec *Spec) *Summary { return t.summary(spec, evaluation.Merged) }

// mergedInPlace is [evaluation.Merged] for groups that are no longer needed, whose tables it uses in place of copies.
func mergedInPlace(groups []evaluation.Sums, most int) []evaluation.Sums {
	merged := make([]evaluation.Sums, min(len(groups), most))
	for i, group := range groups {
		into := &merged[i*len(merged)/len(groups)]
		for table, values := range group {
			if len(into.Table(table, 0)) == 0 {
				(*into)[table], group[table] = values, nil
			}
		}
		into.Add(1, group)
	}
	return merged
}

func (t *Totals) summary(spec *Spec, merged func(groups []evaluation.Sums, most int) []evaluation.Sums) *Summary {
	var buckets *Buckets
	if spec.View.Stored.Derived && spec.Pilot != nil {
		buckets = &Buckets{}
	}
	summary := &Summary{
		View: spec.View, TimelineHistory: spec.TimelineHistory, Timeline: buckets.list(&t.Stretches, tickOf), Buckets: buckets,
		Ranges: t.Ranges, FirstStart: t.FirstStart, LastStart: t.LastStart,
		Transitions: t.Transitions, Units: t.Units, Runs: t.Runs, Episodes: t.Complete, ShortEpisodes: t.Begun - t.Complete,
		LongestRuns: slices.Clone(t.LongestRuns), Episodic: t.LastEpisode > 0, Outliers: slices.Clone(t.Outliers),
	}
	if summary.Episodic && spec.Horizon > 0 {
		summary.ShortEpisodes = t.LastEpisode - t.Complete
	}
	if t.Clustered {
		summary.Groups = buckets.list(&t.ByCluster, clusterOf)
	} else if summary.Groups = buckets.list(&t.ByTime, tickOf); spec.View.Stored.Inputs > 0 && buckets == nil {
		summary.Groups = merged(summary.Groups, mostDrivenGroups)
	}
	if t.Units > 1 && t.Clustered {
		summary.ByUnit = summary.Groups
	} else if t.Units > 1 {
		summary.ByUnit = buckets.list(&t.ByCluster, clusterOf)
	}
	for i := range t.ByLevel {
		summary.ByLevel = append(summary.ByLevel, buckets.list(&t.ByLevel[i], spec.levelOf(i)))
	}
	if spec.View.Stored.Width() > MostNarrow && buckets == nil {
		if summary.Groups = merged(summary.Groups, mostWideGroups); t.Clustered && t.Units > 1 {
			summary.ByUnit = summary.Groups
		}
	}
	summary.Total = evaluation.Total(summary.Groups)
	return summary
}

// Bytes is about the memory that the totals take.
func (t *Totals) Bytes() int {
	bytes := t.ByTime.Bytes() + t.ByCluster.Bytes() + t.Stretches.Bytes()
	for i := range t.ByLevel {
		bytes += t.ByLevel[i].Bytes()
	}
	return bytes
}
