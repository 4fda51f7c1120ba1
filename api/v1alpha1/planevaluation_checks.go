package v1alpha1

// A Check tests an assumption that a certificate cannot see.
type Check struct {
	// What is tested, such as Memory or Drift.
	// +kubebuilder:validation:MaxLength=64
	Name string `json:"name"`
	// Whether the logs agree with the assumption.
	Passed bool `json:"passed"`
	// How far the difference moves without the assumption, for a failed check.
	// +optional
	Shift *float64 `json:"shift,omitempty"`
	// Whether the check keeps the plan from passing for a reason that the difference's interval does not show.
	// +optional
	Holds bool `json:"holds,omitempty"`
	// For such a check, the most that the plan may be worse by. A pass needs it below the tolerance. Left out if there is no bound.
	// +optional
	Upper *float64 `json:"upper,omitempty"`
	// What was seen and, for a failed check, what to do.
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message"`
}

// HeldBy returns the check that holds the plan whatever the difference's interval, or nil.
func (s *PlanEvaluationStatus) HeldBy() *Check {
	for i, c := range s.Checks {
		if c.Holds {
			return &s.Checks[i]
		}
	}
	return nil
}

// A LoggerCheck tests whether the logged actions read anything but the state and a
// dither of their own.
type LoggerCheck struct {
	// Whether the test found nothing.
	Passed bool `json:"passed"`
	// The action of the pair with the largest statistic.
	// +kubebuilder:validation:MaxLength=256
	Action string `json:"action"`
	// What that action may have read.
	// +kubebuilder:validation:MaxLength=256
	Column string `json:"column"`
	// That pair's generalised covariance measure.
	// +optional
	Statistic *float64 `json:"statistic,omitempty"`
	// The chance of so large a statistic, in any pair, from a logger that reads the state alone.
	// +optional
	PValue *float64 `json:"pValue,omitempty"`
	// The partial correlation that a pair would have shown with power 0.8. A pass says nothing of weaker ones.
	// +optional
	Detectable *float64 `json:"detectable,omitempty"`
	// The number of rows tested.
	Rows int64 `json:"rows"`
}

// A Bootstrap says how intervals were read from resamples of the units.
type Bootstrap struct {
	// The number of draws.
	Resamples int32 `json:"resamples"`
	// The draws that the certificate refused.
	Refused int32 `json:"refused"`
	// Complete if none was refused, Conditional up to maxRefused, and beyond it Inconclusive, which holds the gate.
	// +kubebuilder:validation:Enum=Complete;Conditional;Inconclusive
	Reading string `json:"reading"`
}
