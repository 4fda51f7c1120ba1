package v1alpha1

// A Decision gives each of some labelled actions a probability.
//
// +kubebuilder:validation:XValidation:rule="has(self.probabilityColumn) != has(self.table)",message="set exactly one of probabilityColumn and table"
// +kubebuilder:validation:XValidation:rule="!has(self.scoredBy) || has(self.probabilityColumn)",message="scoredBy goes with probabilityColumn, not with table"
// +kubebuilder:validation:XValidation:rule="has(self.table) || !has(self.epsilon) && !has(self.actions)",message="epsilon and actions go with table: a probabilityColumn already holds the plan's exploration"
type Decision struct {
	// The column of the logs that holds this plan's probability of each logged action.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	ProbabilityColumn string `json:"probabilityColumn,omitempty"`
	// Ties that column to this plan: every row must name it as its scorer.
	// +optional
	ScoredBy *ScoredBy `json:"scoredBy,omitempty"`
	// The actions' probabilities by context. The first row that matches applies, and the row without `when` if none does.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=4096
	// +listType=atomic
	// +optional
	Table []DecisionRow `json:"table,omitempty"`
	// The probability of choosing evenly instead, among the actions that the log's row permits or else all that the plan names.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	Epsilon float64 `json:"epsilon,omitempty"`
	// Actions to explore among, besides those that the table names.
	// +kubebuilder:validation:MaxItems=4096
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +listType=atomic
	// +optional
	Actions []string `json:"actions,omitempty"`
}

// ScoredBy is a column of the logs, and the value that it must have in every row.
type ScoredBy struct {
	// The column that says which plan scored the row.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Column string `json:"column"`
	// What it says for this plan.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Value string `json:"value"`
}

// A DecisionRow is what a plan does in some contexts.
//
// +kubebuilder:validation:XValidation:rule="has(self.action) != has(self.probabilities)",message="set exactly one of action and probabilities"
type DecisionRow struct {
	// The value that each of these columns must have. Values are text, so quote a number.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	When map[string]CellValue `json:"when,omitempty"`
	// Each action's probability. They sum to 1.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=4096
	// +optional
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	// In place of probabilities, the one action that is chosen.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Action string `json:"action,omitempty"`
}

// A CellValue is the text of a cell.
// +kubebuilder:validation:MaxLength=256
type CellValue string

// Decides reports whether the Plan, which may be nil, is one of discrete decisions.
func (p *Plan) Decides() bool { return p != nil && p.Spec.Decision != nil }
