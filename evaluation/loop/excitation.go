package loop

import (
	"fmt"

	"github.com/plangate/plangate/evaluation"
)

// An action is excited if the share of its variance that nothing else explains amounts
// to ditheredRows rows' worth, within these bounds. Rounding in a log stays below them.
const (
	ditheredRows      = 4
	leastDitherShare  = 1e-5
	plentyDitherShare = 1e-3
)

// refuseUnexcited refuses logs in which an action follows from what came before it. It
// looks as far back as it can: to a fit without memory, a controller's own memory looks
// like dither. A set point that moves is variety enough for Model, but gives no density.
func (s *study) refuseUnexcited(method Method) *evaluation.Refusal {
	v := s.view().withHistory(s.deepestUseful(maxLags))
	gram := v.gram(s.summary.total, allRows, maxLags)
	logged, needed := lawOf(gram), min(max(ditheredRows/gram.At(0, 0), leastDitherShare), plentyDitherShare)
	known := v.seen.known()
	if method == Model {
		known = v.seen.withoutTargets(known)
	}
	for i, action := range v.seen.actionsAt(0) {
		fit, _ := regress(gram, known, []int{action})
		variance := logged.covariance.At(action, action)
		if !(variance > dependence*logged.mean[action]*logged.mean[action]) {
			return noExcitation(fmt.Sprintf("The action %q never changes in the logs, so they cannot show what it does.", s.problem.Actions[i]))
		}
		if share := fit.noise.At(0, 0) / variance; !(share > needed) {
			return noExcitation(fmt.Sprintf(
				"The action %q follows from the other columns and their past (all but %.2g of its variance), so the logs cannot show what another action would do.",
				s.problem.Actions[i], max(0, share)))
		}
		known = append(known, action)
	}
	return nil
}
