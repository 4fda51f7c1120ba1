package calibration

import (
	"fmt"
	"math"
	"slices"
)

// The targets that the default is held to.
const (
	mostFalsePasses               = 0.025
	leastCoverage, leastIfExact   = 0.90, 0.93
	leastPower                    = 0.90
	mostWidening, mostOverWeights = 1.15, 1.0 / 3
)

// Misses lists the targets that one scenario's rows miss. A share of logs may miss its target by
// so many of its own standard errors, and false passes always by two.
func Misses(rows []Row, standardErrors float64) (misses []string) {
	by := func(judge Judge) (Row, bool) {
		if i := slices.IndexFunc(rows, func(r Row) bool { return r.Judge == judge.Name }); i >= 0 {
			return rows[i], true
		}
		return Row{}, false
	}
	r, _ := by(Default)
	s := r.Scenario
	noise := func(share float64) float64 { return math.Sqrt(share * (1 - share) / float64(r.better().Logs)) }
	demand := func(holds bool, what string, value float64) {
		if !holds {
			misses = append(misses, fmt.Sprintf("%s, %s: %s is %.3f", s.Loop.Name, s.Name, what, value))
		}
	}
	if s.Late {
		return nil
	}
	demand(r.FalsePasses() <= mostFalsePasses+max(2, standardErrors)*noise(mostFalsePasses), "the share of false passes", r.FalsePasses())
	coverage := leastCoverage
	if s.Exact {
		coverage = leastIfExact
	}
	// Where every plan is refused there is no interval to judge, and for an exact system no power.
	demand(s.Slow || s.Unidentified || !(r.Coverage() < coverage-standardErrors*noise(coverage)), "coverage", r.Coverage())
	exact := s.Exact && s.looks == 0
	if exact || s.Decidable {
		demand(r.better().Equal || r.Power() >= leastPower-standardErrors*noise(leastPower), "power", r.Power())
	}
	if !exact {
		return misses
	}
	if alone, ok := by(FQE); ok {
		demand(r.HalfWidth() <= mostWidening*alone.HalfWidth(), "the half-width over FQE's", r.HalfWidth()/alone.HalfWidth())
	}
	if alone, ok := by(Weights); ok && s.horizon > 0 {
		demand(r.HalfWidth() <= mostOverWeights*alone.HalfWidth(), "the half-width over PDIS's", r.HalfWidth()/alone.HalfWidth())
	}
	return misses
}
