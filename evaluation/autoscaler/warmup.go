package autoscaler

import (
	"fmt"
	"slices"
	"time"

	"github.com/plangate/plangate/evaluation"
)

// A warmUp is what each new pod adds to a metric's demand for a time after it is ready, as a compiler or a cold cache does.
// The autoscaler answers it with more new pods, so it can make a plan that scales often run away.
type warmUp struct {
	cost  float64
	lasts time.Duration
}

// on is what it adds to the demand at a row of a path.
func (w warmUp) on(p *path, row int) float64 {
	if p.young == nil {
		return 0
	}
	return w.cost * p.young[row]
}

// unsampledFor is how long a pod is ready before the autoscaler has a sample of it.
const unsampledFor = 45 * time.Second

// warmUpTimes are the candidates for how long a warm-up lasts.
var warmUpTimes = []time.Duration{2 * time.Minute, 3 * time.Minute, 5 * time.Minute, 8 * time.Minute}

// young is the ready pods of a row that were not yet there a time ago. The newest pods are the first to go.
func (h *history) young(row int, within time.Duration) float64 {
	return h.Ready[row] - slices.Min(h.Ready[max(0, row-h.rowsIn(within)):row+1])
}

// fitWarmUp regresses, on the young pods, the demand that the load does not explain. It leaves out the minute after a
// change of the pods, in which a rate is still partly that of the old ones. It finds none unless the cost is clear and matters.
func (s *series) fitWarmUp(level evaluation.Level) (best warmUp) {
	const leastOfTypical = 0.1
	settled := slices.Clone(s.clean)
	for row := range settled {
		settled[row] = settled[row] && s.young(row, slices.Max(warmUpTimes)) == 0
	}
	work, still, most := s.work(s.idle.Value, settled), s.stillRows(s.rowsIn(time.Minute)), 0.0
	for _, lasts := range warmUpTimes {
		products, squares := make([]float64, s.groups), make([]float64, s.groups)
		for row, ok := range still {
			if !ok || settled[row] {
				continue
			}
			young, g := s.young(row, lasts)/s.pods[row], s.group(row, 0)
			products[g] += young * (s.values[row] - min(s.ceiling, s.idle.Value+work[row]*s.Load[row]/s.pods[row]))
			squares[g] += young * young
		}
		cost, halfWidth := ratioOfSums(products, squares, level)
		if explained := cost * sumWithout(products, none); cost > max(halfWidth, leastOfTypical*s.typical) && explained > most {
			best, most = warmUp{cost, lasts}, explained
		}
	}
	return best
}

// withoutWarmUp is the metric as it would be if new pods cost no more than old ones.
func (s *series) withoutWarmUp() []float64 {
	values := slices.Clone(s.values)
	for row := range values {
		values[row] = max(0, values[row]-s.warmUp.cost*s.young(row, s.warmUp.lasts)/s.pods[row])
	}
	return values
}

const warmUpRemedy = "Let pods be ready only once they are warm, as with a startupProbe, and evaluate on the rows since."

// warmingUp is a sentence on the first warm-up that was found, or empty.
func (s *Study) warmingUp() string {
	for _, m := range s.series {
		if m.warmUp.cost > 0 {
			return fmt.Sprintf("A new pod has about %.3g more of %q for %.0f minutes after it is ready, which the autoscaler answers with more pods.", m.warmUp.cost, m.Name, m.warmUp.lasts.Minutes())
		}
	}
	return ""
}

// mostStarts is how many times the baseline's pods a plan may start, where they warm up.
const mostStarts = 1.25

// certifyStarts refuses a plan that gives a warm-up more chances to run away than the log has seen. A replay cannot tell where that begins.
func (s *Study) certifyStarts(p *path) *evaluation.Refusal {
	usual := s.central.baseline.started
	if s.warmingUp() == "" || float64(p.started) <= mostStarts*float64(usual) {
		return nil
	}
	return &evaluation.Refusal{
		Reason:  evaluation.MissingSupport,
		Finding: fmt.Sprintf("%s The plan would start %d pods against %d, and nothing shows whether that feeds on itself.", s.warmingUp(), p.started, usual),
		Remedy:  warmUpRemedy,
	}
}
