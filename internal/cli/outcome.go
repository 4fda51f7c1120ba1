package cli

import (
	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
)

// An outcome is how a command ended. Of several, the greatest stands.
type outcome int

const (
	passed outcome = iota
	held
	infeasible
	unfinished
	failed
)

func (o outcome) exitCode() int {
	return [...]int{passed: 0, failed: 1, held: 2, infeasible: 3, unfinished: 4}[o]
}

func outcomeOf(r assess.Report) outcome {
	switch verdict := r.Status.Verdict; {
	case r.Err != nil || r.Status.Certificate == nil:
		return failed
	case !r.Status.Certificate.Certified || verdict == v1alpha1.VerdictInfeasible:
		return infeasible
	case verdict == v1alpha1.VerdictFavourable, verdict == "" && r.Status.Inputs.Logs == nil:
		return passed // A certificate is all that can be asked without logs.
	default:
		return held
	}
}
