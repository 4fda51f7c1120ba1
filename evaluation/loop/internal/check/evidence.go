package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
)

// checkEvidence asks whether the actions' movement has a known source. If not, it may be the logger's
// answer to something in no column, whose effect would pass for the actions'.
func (s *subject) checkEvidence(context.Context) (evaluation.Finding, error) {
	id, alone := s.Identification, ""
	if id.Instruments.Used {
		alone = ", and the plant is fitted on that movement alone"
	}
	if id.Misfit && !s.Past.Long(1) && s.Fits.Replay == nil {
		return held("The plant's answer to the dither or the set point fits no linear loop of a low order.",
			"Log the quantities between the actions and the states as states too."), nil
	}
	switch id.Source {
	case excitation.Randomised:
		return passed("The evaluation states that the actions were randomised."), nil
	case excitation.StatedLogger:
		return passed("The stated logger accounts for the actions' movement."), nil
	case excitation.DitherColumn:
		return passed(fmt.Sprintf("The logged dither moves the actions%s.", alone)), nil
	case excitation.SetPoint:
		return passed(fmt.Sprintf("The set point moves the actions%s.", alone)), nil
	case excitation.Unknown:
	}
	const unknown = "their effect cannot be told from that of whatever else the logger answered"
	logIt := fmt.Sprintf("log the noise that is added on purpose as %s_dither", strings.Join(s.ActionNames(), "_dither and "))
	switch {
	case id.Logger.Contradicted():
		seen, remedy := s.contradiction()
		return held(seen, remedy), nil
	case id.Weak:
		return held("The dither columns and the set points move the actions too little, so "+unknown+".",
			"Move the set points more, or "+logIt+", each in the row of its action."), nil
	default:
		return held("Nothing says what moved the actions, so "+unknown+".",
			"If all of their unexplained movement was deliberate, add \"randomised: true\" under logs; if not, "+logIt+"."), nil
	}
}

func held(seen, remedy string) evaluation.Finding {
	return evaluation.Finding{Seen: seen, Remedy: remedy, Required: evaluation.NoPass()}
}

// checkLogger asks whether the stated logger wrote the log. If another did, the stated one may be what is live,
// so the plan must beat both.
func (s *subject) checkLogger(ctx context.Context) (evaluation.Finding, error) {
	switch t := s.Identification.Logger; {
	case t.BorneOut():
		return passed("The actions are what the stated logger would have done."), nil
	case !t.Contradicted() || s.Identification.Source == excitation.Unknown: // checkEvidence has said so.
		return evaluation.Finding{}, nil
	}
	seen, remedy := s.contradiction()
	c, err := s.against(ctx, s.Lagged.Logger)
	return evaluation.Finding{Seen: seen, Remedy: remedy, Required: &c}, err
}

// contradiction says how the log differs from what the stated logger would have written.
func (s *subject) contradiction() (seen, remedy string) {
	t := s.Identification.Logger
	name, scale := s.ActionNames()[t.Action], s.ActionScaler().Scale[t.Action]
	seen, remedy = s.LoggerName+" did not write this log: ", "Name in loggerRef the Plan that wrote it."
	switch t.Outcome {
	case excitation.ChangedLater:
		return seen + fmt.Sprintf("after the first rows, %q moves more than its dither explains.", name), "Keep only the rows that it wrote, with logs.since or logs.until."
	case excitation.OtherDither:
		seen += fmt.Sprintf("%q strays from its rule by %.3g, and its dither is %.3g.", name, scale*t.Seen, scale*t.Stated)
		return seen, fmt.Sprintf("Log the noise that is added on purpose as %s_dither, or name in loggerRef the Plan that wrote the log.", name)
	default:
		return seen + fmt.Sprintf("%q follows another rule.", name), remedy
	}
}
