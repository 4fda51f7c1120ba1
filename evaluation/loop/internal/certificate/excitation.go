package certificate

import (
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// An action is excited if the share of its variance that nothing else explains amounts
// to ditheredRows rows' worth, within these bounds. Rounding in a log stays below them.
const (
	ditheredRows      = 4
	leastDitherShare  = 1e-5
	plentyDitherShare = 1e-3
)

// RefuseUnexcited refuses logs in which an action follows from what came before it. It
// looks as far back as it can: to a fit without memory, a controller's own memory looks
// like dither. A set point that moves is variety enough for Model, but gives no density.
func RefuseUnexcited(p *model.Problem, summary *sums.Summary, b basis) *evaluation.Refusal {
	l := p.WithHistory(fit.DeepestUseful(p.Layout, summary, sums.MaxLags))
	gram := summary.Gram(l)
	logged, needed := model.FromGram(gram), min(max(ditheredRows/gram.At(0, 0), leastDitherShare), plentyDitherShare)
	known := l.Known()
	if b == LinearFit {
		known = l.WithoutTargets(known)
	}
	for i, action := range l.ActionsAt(0) {
		fitted, _ := model.Regress(gram, known, []int{action})
		variance := logged.Covariance.At(action, action)
		if !(variance > linalg.Dependence*logged.Mean[action]*logged.Mean[action]) {
			return noExcitation(fmt.Sprintf("The action %q never changes in the logs, so they cannot show what it does.", p.ActionNames()[i]))
		}
		if share := fitted.Noise.At(0, 0) / variance; !(share > needed) {
			return noExcitation(fmt.Sprintf(
				"The action %q follows from the other columns and their past (all but %.2g of its variance), so the logs cannot show what another action would do.",
				p.ActionNames()[i], max(0, share)))
		}
		known = append(known, action)
	}
	return nil
}
