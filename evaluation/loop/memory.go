package loop

import (
	"cmp"

	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// Memory is the most bytes that one evaluation holds, or 0 if the problem is not valid. Many columns may
// need larger sums, which take the rest from the context's [memory.Reserve].
func (p Problem) Memory() int {
	if p.Validate() != nil {
		return 0
	}
	return p.footprint().Total()
}

func (p Problem) footprint() sums.Footprint {
	l, stated := p.storedLayout(), *cmp.Or(p.History, new(0))
	weighing := 0
	if p.Method == PDIS {
		weighing = estimator.PDISWords(l, p.horizon(), max(1, traitsOf(p.Plan).steps, traitsOf(p.Baseline).steps), p.resamples())
	}
	// FQE's tables are counted at the longest history that it may get.
	features, least := 0, max(stated, p.Cost.history())
	for seen := p.layout().WithHistory(least); seen.History == least || p.History == nil && seen.History <= fit.MostChosenHistory && seen.Size()-1 <= sums.MostNarrow; seen.History++ {
		if p.triesFQE(seen) {
			features = sums.FeatureWords(seen)
		}
	}
	return sums.NewFootprint(l, max(stated, fit.MostChosenHistory), p.horizon(), features, weighing)
}
