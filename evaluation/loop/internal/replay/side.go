package replay

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A side is one policy's replays.
type side struct {
	controller func() controller
	// law and support are nil unless the policy is stated, and trace unless it is the plan.
	law     *model.StatedLaw
	support *Support
	trace   *Trace
	// fixed is true for the logs themselves, which cost the same on every plant.
	fixed bool
	// whole and sampled are on the fit to the whole log. They are empty until that is replayed.
	whole, sampled tally

	mutex sync.Mutex
	// byPlant has the sample's tallies so far, by the plants' digests.
	byPlant map[[sha256.Size]byte]func() tally
}

func statedSide(p *model.Problem, plant *Plant, policy model.Policy) *side {
	return &side{controller: func() controller { return statedController(p, policy) }, law: policy.Stated, support: newSupport(p, plant)}
}

// forPlan is the plant with a plan's side, which every later replay on the result shares, whatever its baseline.
func (p *Plant) forPlan(problem *model.Problem) *Plant {
	if p.plan != nil && p.plan.law == problem.Plan.Stated {
		return p
	}
	own := *p
	own.plan = statedSide(problem, p, problem.Plan)
	own.plan.trace = newTrace(problem)
	return &own
}

// watch shows a leg of the whole log to the support and the trace.
func (s *side) watch(w *window, l *leg) {
	if s.support != nil {
		s.support.add(l)
	}
	if s.trace != nil {
		s.trace.add(w, l)
	}
}

// once replays the sample only if it has not been on that plant, since jackknives against different baselines have the same fits.
func (s *side) once(plant response, replay func() tally) tally {
	key := sha256.Sum256(fmt.Append(nil, plant))
	s.mutex.Lock()
	if s.byPlant == nil {
		s.byPlant = map[[sha256.Size]byte]func() tally{}
	}
	found, ok := s.byPlant[key]
	if !ok {
		found = sync.OnceValue(replay)
		s.byPlant[key] = found
	}
	s.mutex.Unlock()
	return found()
}
