package autoscaler

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/autoscaler/hpa"
	"github.com/plangate/plangate/internal/background"
)

// A Study is a log that has been fitted, and can evaluate any number of plans, from several goroutines at once.
type Study struct {
	*history
	problem Problem
	level   evaluation.Level
	// groupOf has each row's group, and rowsOf each group's rows that were seen.
	groupOf []uint8
	rowsOf  []float64
	series  []*series
	// gauged is the metric in which the demand for each pod is measured.
	gauged int
	// actual is the log's own path, usualPods its median of ready ones, and usualValue that of the SLO's column.
	actual                path
	usualPods, usualValue float64
	// fewestPods is the least number of which the log says anything.
	fewestPods float64

	// refusal, if not nil, is every plan's. Any of what follows may then be missing.
	refusal *evaluation.Refusal
	fitted  Fitted
	// logged is the best account of the service as it was, and central of the service as it is. They are one without a drift.
	logged, central *model
	drift           drift
	// Each of the alternatives changes what the log leaves open in the central one.
	alternatives []*model
	live         reproduction
	diagnoses    []diagnosis
	// scratch is for the fit alone.
	scratch path
}

// Fitted is what a log shows of its service.
type Fitted struct {
	// Rows is the number that count, and Days the time that they cover.
	Rows int
	Days float64
	// Replicas is their mean of the logged replicas, and Breached the share of them in breach of the SLO.
	Replicas, Breached float64
	// Startup is as stated or as fitted.
	Startup time.Duration
	// Idle has the value without load of each metric that follows the load.
	Idle map[string]evaluation.Interval
	// ReplayError is how far the logger's replay is from the log, in mean replicas. It is NaN if there was no replay.
	ReplayError float64
}

// Fit finds the demand in a log, and certifies that the logger's spec wrote it. It keeps the log's columns, and does not change them.
// An error is an [*evaluation.InputError], or the context's. A log that can evaluate no plan is no error: each result has the refusal.
func Fit(ctx context.Context, p Problem, log Log) (*Study, error) {
	p.Flags = cmp.Or(p.Flags, new(hpa.DefaultFlags()))
	if err := p.validate(); err != nil {
		return nil, err
	}
	if err := log.validate(&p); err != nil {
		return nil, err
	}
	s := &Study{history: newHistory(log), problem: p, level: evaluation.Settings{Confidence: p.Confidence}.Level()}
	if p.Growing {
		s.level.Growing = s.count
	}
	s.fitted = Fitted{Rows: s.count, Days: s.days(s.count), ReplayError: math.NaN()}
	for _, step := range []func() *evaluation.Refusal{s.groupDays, s.fitMetrics, s.fitPlant, s.followDrift, s.fitAlternatives, s.diagnose} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.refusal = step(); s.refusal != nil {
			break
		}
	}
	s.scratch = path{}
	return s, nil
}

func (s *Study) baseline() hpa.Spec { return *cmp.Or(s.problem.Baseline, &s.problem.Logger) }

func (s *Study) groupDays() *evaluation.Refusal {
	s.groupOf, s.rowsOf = make([]uint8, len(s.seen)), make([]float64, s.groups)
	for row, seen := range s.seen {
		if s.groupOf[row] = uint8(s.group(row, 0)); seen {
			s.rowsOf[s.groupOf[row]]++
			if s.fitted.Replicas += s.Replicas[row] / float64(s.count); s.breached(row) {
				s.fitted.Breached += 1 / float64(s.count)
			}
		}
	}
	return s.certifyLength()
}

// fitMetrics also chooses the metric that gauges the demand: the SLO's, or one with a capacity, or the logger's first that follows the load.
func (s *Study) fitMetrics() *evaluation.Refusal {
	s.fitted.Idle = map[string]evaluation.Interval{}
	wanted := []string{s.problem.SLO.Metric}
	for i, m := range s.problem.Metrics {
		fit := fitSeries(s.history, m, s.Metrics[i], s.level)
		if s.series = append(s.series, fit); fit.ignoring == "" {
			s.fitted.Idle[m.Name] = fit.idle
		}
		if m.Capacity > 0 {
			wanted = append(wanted, m.Name)
		}
	}
	for _, m := range s.problem.Logger.Metrics {
		wanted = append(wanted, m.Name)
	}
	if s.problem.SLO.Metric != "" {
		wanted = wanted[:1]
	}
	for _, name := range wanted {
		if s.gauged = s.problem.metric(name); s.gauged >= 0 && s.series[s.gauged].ignoring == "" {
			return nil
		}
	}
	return s.series[s.gauged].refusal()
}

func (s *Study) fitPlant() *evaluation.Refusal {
	startup, known := fitStartup(s.history)
	if stated := s.problem.Startup; stated != nil {
		startup = *stated
	} else if !known {
		return refuseWithoutStarts()
	}
	s.fitted.Startup = startup
	p := plant{startup: startup, signals: s.signals(func(idle evaluation.Interval) float64 { return idle.Value }, true)}
	// The autoscaler's habits and the SLO's shape are fitted side by side, since neither needs the other.
	var habits background.Group
	habits.Go(func() {
		s.fitLead(&p)
		s.fitJitter(&p)
	})
	s.actual = path{replicas: s.Replicas, ready: s.Ready}
	if warming := s.series[s.gauged].warmUp.lasts; warming > 0 {
		s.actual.young = make([]float64, len(s.seen))
		for row := range s.actual.young {
			s.actual.young[row] = s.young(row, warming)
		}
	}
	pods := quantiles(s.Ready, s.seen, 0.005, 0.5, 0.995)
	// Waiting goes with one over the pods, which may go beyond the logged range by twice that range. A capacity vouches for any number.
	if s.usualPods = pods[1]; s.Indicator != nil && s.problem.Metrics[s.gauged].Capacity == 0 {
		s.fewestPods = math.Ceil(1/(3/pods[0]-2/pods[2]) - 1e-9)
	}
	shaped := s.fitShape(p.signals[s.gauged])
	habits.Wait()
	p.shape = shaped
	s.logged = s.newModel(p, nil)
	s.reproduce(&s.scratch)
	return cmp.Or(s.certifySLO(), s.certifyMetrics(&s.scratch), s.certifyLogger(), s.certifyResolution())
}

// signals takes one end of each metric's idle. A metric that ignores the load is taken as it was logged or, at
// the other extreme, as a total that the pods share.
func (s *Study) signals(idle func(evaluation.Interval) float64, asLogged bool) (signals []signal) {
	for i, m := range s.series {
		next := signal{kind: m.Kind, ceiling: m.ceiling}
		switch {
		case m.ignoring == "":
			next.idle, next.warmUp = idle(m.idle), m.warmUp
			next.demand = m.demand(next.idle)
			if s.drift.work != nil {
				change := s.drift.work[i]
				floats.Scale(math.Exp(change.by), next.demand[:s.firstRow(change.hour)])
			}
		case asLogged:
			next.demand, next.unshared = m.values, true
		default:
			next.demand = make([]float64, len(m.values))
			for row, v := range m.values {
				next.demand[row] = v * m.pods[row]
			}
		}
		signals = append(signals, next)
	}
	return signals
}

const (
	// slowerStart multiplies a fitted time to start, of which the mean hides the slow cases.
	slowerStart = 1.25
	// sharperWarmUp multiplies a warm-up's cost, which is a mean that hides its peak.
	sharperWarmUp = 1.5
	// sharperSpikes is a shape's spikes where a row's window of a minute has 10 s of one.
	sharperSpikes = 5
)

func (s *Study) fitAlternatives() *evaluation.Refusal {
	central := s.central.plant
	add := func(change func(*plant)) {
		p := central
		change(&p)
		s.alternatives = append(s.alternatives, s.newModel(p, nil))
	}
	add(func(p *plant) {
		p.signals = s.signals(func(idle evaluation.Interval) float64 { return idle.Lower }, false)
		if s.Indicator != nil {
			p.shape.spikes = max(p.shape.spikes, sharperSpikes)
		}
	})
	add(func(p *plant) {
		p.signals = s.signals(func(idle evaluation.Interval) float64 { return idle.Upper }, true)
		if s.Indicator != nil && s.problem.Metrics[s.gauged].Capacity == 0 {
			p.shape.load = byLoadAlone
		}
	})
	add(func(p *plant) {
		p.abrupt, p.jitter, p.signals = true, 0, slices.Clone(p.signals)
		if s.problem.Startup == nil {
			p.startup = time.Duration(slowerStart * float64(p.startup))
		}
		for i, m := range s.series {
			p.signals[i].ceiling = min(m.ceiling, m.lowestCeiling(s.problem.SLO))
			p.signals[i].warmUp.cost *= sharperWarmUp
		}
	})
	return nil
}

// lowestCeiling is the least at which a metric could saturate without the log having shown it. No pod's limit is below its request.
func (s *series) lowestCeiling(slo SLO) float64 {
	if s.Kind != hpa.Utilization {
		return math.Inf(1)
	}
	least := max(100, s.top, s.Capacity)
	if slo.Metric == s.Name {
		least = max(least, slo.Above)
	}
	return least
}
