package logs

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

var errUnordered = errors.New("the rows are out of order")

// An order checks that rows come unit after unit, episode after episode, and by time.
type order struct {
	shape shape
	last  row
	// start is when the last row's episode began.
	start     float64
	units     map[string]struct{}
	unitBytes int
	// episodes holds those of the last row's unit, and runs counts those of all.
	episodes episodeSet
	runs     int
	// midway says that a unit's first episode may have begun before its first row.
	midway bool
}

// A change is what a row begins.
type change int

const (
	sameRun change = iota
	newEpisode
	newUnit
)

func (o *order) next(r *row) (change, error) {
	change, err := o.follow(&o.last, r)
	o.last.line, o.last.time, o.last.episode = r.line, r.time, r.episode
	if change == newUnit {
		o.last.unit = r.unit
	}
	return change, err
}

func (o *order) follow(last, r *row) (change, error) {
	switch {
	case o.runs == 0 || r.unit != last.unit:
		if _, seen := o.units[r.unit]; seen {
			return newUnit, errUnordered
		}
		if o.runs == 0 {
			o.units = map[string]struct{}{}
		}
		o.units[strings.Clone(r.unit)], o.unitBytes = struct{}{}, o.unitBytes+entryBytes+len(r.unit)
		o.episodes = episodeSet{}
		err := o.begin(r)
		if o.midway {
			o.start = math.Inf(-1)
		}
		return newUnit, err
	case r.episode != last.episode:
		if o.episodes.has(r.episode) || r.time < o.start {
			return newEpisode, errUnordered
		}
		return newEpisode, o.begin(r)
	case r.time < last.time:
		return sameRun, errUnordered
	case r.time == last.time && o.shape.time != "":
		return sameRun, o.sameTime(last, r)
	default:
		return sameRun, nil
	}
}

func (o *order) begin(r *row) error {
	o.episodes.add(r.episode)
	o.start = r.time
	o.runs++
	return o.shape.checkCounts(r.line, len(o.units), o.runs)
}

func (s shape) checkCounts(line int64, units, runs int) error {
	switch {
	case units > maxUnits:
		return &InputError{Source: s.source, Row: line, Column: s.unit, Problem: fmt.Sprintf("passes the limit of %d units", maxUnits)}
	case runs > maxEpisodes:
		return &InputError{Source: s.source, Row: line, Column: s.episode, Problem: fmt.Sprintf("passes the limit of %d episodes", maxEpisodes)}
	default:
		return nil
	}
}

func (o *order) sameTime(a, b *row) error {
	advice := "remove the repeated row, log time more finely, or set logs.duplicates to KeepFirst or KeepLast"
	if o.shape.episode == "" {
		advice = "if time restarts with each episode, name that column in logs.columns.episode; else " + advice
	}
	if o.shape.unit == "" {
		advice = "if they are of different units, name that column in logs.columns.unit; " + advice
	}
	return &InputError{Source: o.shape.source, Row: b.line, Column: o.shape.time,
		Problem: fmt.Sprintf("has the same time as %s; %s", o.shape.rowName(a.line, b.line), advice)}
}
