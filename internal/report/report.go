package report

import (
	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
)

// A View is what is shown of one PlanEvaluation. Any of its texts may be a user's.
type View struct {
	Name, Plan string
	// Outcome is the verdict, Certified or Error, and Reason that of a refusal.
	Outcome, Reason string
	Finding         string
	// Next is the advice, and Details the other sections, in order.
	Next    Section
	Details []Section
	Status  v1alpha1.PlanEvaluationStatus
	Figures assess.Figures
	// Needed is how many effective samples a certificate takes.
	Needed float64
}

// A Section is a titled part of a report: facts, then paragraphs, then YAML to copy.
type Section struct {
	Title      string
	Facts      []Fact
	Paragraphs []string
	YAML       string
}

// A Fact is a labelled value.
type Fact struct{ Label, Value string }

// A Tone sorts outcomes for colouring.
type Tone string

// The tones.
const (
	Good   Tone = "good"
	Unsure Tone = "unsure"
	Bad    Tone = "bad"
)

// Tone is that of the outcome.
func (e View) Tone() Tone {
	switch e.Outcome {
	case string(v1alpha1.VerdictFavourable), v1alpha1.ReasonCertified:
		return Good
	case string(v1alpha1.VerdictInconclusive):
		return Unsure
	default:
		return Bad
	}
}
