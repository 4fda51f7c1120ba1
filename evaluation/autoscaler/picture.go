package autoscaler

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/autoscaler/hpa"
)

// picturePoints is the most points of a picture's lines.
const picturePoints = 672

// A Picture has the replicas and one metric over the log. Each point is a mean of rows, and is NaN in a gap.
type Picture struct {
	// Days has each point's time since the first row.
	Days            []float64
	Replicas, Value Lines
	// Metric is the name of the one in Value, and Target the plan's for it, or 0.
	Metric string
	Target float64
}

// Lines has one quantity as it was logged, and as the logger and the plan give it when replayed.
type Lines struct{ Logged, Logger, Plan []float64 }

// Picture shows a plan on the service as it was, so that the lines can be set against the log. It is empty if
// the log was refused before any replay, or if [Study.Evaluate] finds a fault in the plan.
func (s *Study) Picture(plan hpa.Spec) Picture {
	if s.logged == nil || s.problem.validateSpec("plan", plan) != nil {
		return Picture{}
	}
	live, replayed := new(path), new(path)
	s.replay(s.problem.Logger, &s.logged.plant, live)
	s.replay(plan, &s.logged.plant, replayed)
	rows, signal := (len(s.seen)+picturePoints-1)/picturePoints, &s.logged.signals[s.gauged]
	line := func(value func(row int) float64) (points []float64) {
		for from := 0; from < len(s.seen); from += rows {
			var sum, count float64
			for row := from; row < min(from+rows, len(s.seen)); row++ {
				if s.seen[row] {
					sum, count = sum+value(row), count+1
				}
			}
			points = append(points, sum/count)
		}
		return points
	}
	of := func(values []float64) []float64 { return line(func(row int) float64 { return values[row] }) }
	metric := func(p *path) []float64 {
		return line(func(row int) float64 {
			return math.Min(signal.value(signal.demand[row]+signal.warmUp.on(p, row), p.replicas[row], p.ready[row]), signal.ceiling)
		})
	}
	p := Picture{
		Metric:   s.problem.Metrics[s.gauged].Name,
		Replicas: Lines{of(s.Replicas), of(live.replicas), of(replayed.replicas)},
		Value:    Lines{of(s.Metrics[s.gauged]), metric(live), metric(replayed)},
	}
	for point := range p.Replicas.Plan {
		p.Days = append(p.Days, s.days(point*rows))
	}
	if at := slices.IndexFunc(plan.Metrics, func(m hpa.Metric) bool { return m.Name == p.Metric }); at >= 0 {
		p.Target = plan.Metrics[at].Target
	}
	return p
}
