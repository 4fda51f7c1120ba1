package cli

import (
	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/exit"
)

func outcomeOf(r assess.Report) exit.Outcome {
	switch verdict := r.Status.Verdict; {
	case r.Err != nil || r.Status.Certificate == nil:
		return exit.Failed
	case !r.Status.Certificate.Certified || verdict == v1alpha1.VerdictInfeasible:
		return exit.Infeasible
	case verdict == v1alpha1.VerdictFavourable, verdict == "" && r.Status.Inputs.Logs == nil:
		return exit.Passed // A certificate is all that can be asked without logs.
	default:
		return exit.Held
	}
}
