package autoscaler

import (
	"math"
	"time"

	"gonum.org/v1/gonum/floats"
)

// A reproduction is the logger's spec replayed, set against its own log.
type reproduction struct {
	// logged and missed have, for each hour, the logged replicas and the replayed less those, summed over its rows.
	logged, missed []float64
	// breaches is the logged time in breach over the replayed.
	breaches float64
}

func (h *history) hours() int { return int(time.Duration(len(h.seen)-1)*h.Step/time.Hour) + 1 }

// firstRow is that of an hour.
func (h *history) firstRow(hour int) int {
	return int((time.Duration(hour)*time.Hour + h.Step - 1) / h.Step)
}

// leads are the candidates for a plant's lead.
var leads = []time.Duration{0, 15 * time.Second, -15 * time.Second, 30 * time.Second, -30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute}

// fitLead takes the lead at which the logger's replay is nearest to the log.
func (s *Study) fitLead(p *plant) {
	least, tried := math.Inf(1), *p
	for _, tried.lead = range leads {
		s.replay(s.problem.Logger, &tried, &s.scratch)
		var distance float64
		for row, seen := range s.seen {
			if seen {
				distance += math.Abs(s.scratch.replicas[row] - s.Replicas[row])
			}
		}
		if distance < least {
			least, p.lead = distance, tried.lead
		}
	}
}

// fitJitter takes the jitter at which the logger's replay runs as many replicas as the log has. An autoscaler answers the
// highest of its recent readings, so noise adds replicas. The log's own roughness bounds it, so that it cannot excuse another spec.
func (s *Study) fitJitter(p *plant) {
	const mostOfRoughness, mostOfAnHour, halvings = 2, 0.05, 5
	low, high := 0.0, min(0.1, mostOfRoughness*s.series[s.gauged].roughness)
	for range halvings {
		p.jitter = (low + high) / 2
		s.replay(s.problem.Logger, p, &s.scratch)
		logged, missed := s.byHour(&s.scratch)
		var surplus float64
		for hour, by := range missed {
			surplus += max(-mostOfAnHour*logged[hour], min(by, mostOfAnHour*logged[hour]))
		}
		if surplus < 0 {
			low = p.jitter
		} else {
			high = p.jitter
		}
	}
	p.jitter = (low + high) / 2
}

// byHour sums the logged replicas, and a path's less those, over each hour's rows.
func (s *Study) byHour(p *path) (logged, missed []float64) {
	logged, missed = make([]float64, s.hours()), make([]float64, s.hours())
	for hour := range logged {
		for row := s.firstRow(hour); row < min(s.firstRow(hour+1), len(s.seen)); row++ {
			if s.seen[row] {
				logged[hour], missed[hour] = logged[hour]+s.Replicas[row], missed[hour]+p.replicas[row]-s.Replicas[row]
			}
		}
	}
	return logged, missed
}

// reproduce replays the logger into a path.
func (s *Study) reproduce(p *path) {
	r := &s.live
	s.replay(s.problem.Logger, &s.logged.plant, p)
	r.logged, r.missed = s.byHour(p)
	byGroup := make([]float64, s.groups)
	for row, seen := range s.seen {
		if seen {
			byGroup[s.groupOf[row]] += p.replicas[row] - s.Replicas[row]
		}
	}
	s.fitted.ReplayError = floats.Norm(byGroup, 1) / float64(s.count)
	// Both get a few minutes more, so that the ratio of next to nothing is 1.
	few := float64(s.rowsIn(5 * time.Minute))
	replayed := s.compare(s.logged, p).slo.Plan.Value * float64(s.count)
	r.breaches = (s.fitted.Breached*float64(s.count) + few) / (replayed + few)
}

// mismatch is how far the hours' replayed replicas are from the logged ones, as a share of those, from an hour on.
func (r *reproduction) mismatch(from int) float64 {
	return floats.Norm(r.missed[from:], 1) / floats.Sum(r.logged[from:])
}
