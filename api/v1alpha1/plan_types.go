package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Plan is a way of choosing actions: a candidate, or the one that made the logs.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=plangate
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Plan struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Exactly one of policy and schedule. Immutable, so that a name means one plan.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a Plan's spec is immutable: create a Plan with a new name"
	Spec PlanSpec `json:"spec"`
}

// PlanSpec holds one form of plan.
//
// +kubebuilder:validation:XValidation:rule="has(self.policy) != has(self.schedule)",message="set exactly one of policy and schedule"
type PlanSpec struct {
	// The same rule at every step, u = gain x + offset + dither.
	// +optional
	Policy *Policy `json:"policy,omitempty"`
	// A rule for each step, u = gains[t] x + offsets[t] + dither, that ends after its last step.
	// +optional
	Schedule *Schedule `json:"schedule,omitempty"`
}

// A Policy is affine feedback with Gaussian dither. An omitted part is zero.
type Policy struct {
	// The feedback: actions by states.
	// +optional
	Gain Matrix `json:"gain,omitempty"`
	// The action at x = 0: one number for each action.
	// +optional
	Offset Vector `json:"offset,omitempty"`
	// The dither's covariance: actions by actions, symmetric and positive semidefinite.
	// +optional
	Covariance Matrix `json:"covariance,omitempty"`
}

// A Schedule is affine feedback that changes with the step. An omitted part is zero.
//
// +kubebuilder:validation:XValidation:rule="has(self.gains) || has(self.offsets)",message="set gains, offsets or both: their length is the schedule's"
// +kubebuilder:validation:XValidation:rule="!has(self.gains) || !has(self.offsets) || size(self.gains) == size(self.offsets)",message="gains and offsets must have the same number of steps"
// +kubebuilder:validation:XValidation:rule="!has(self.offsets) || size(self.offsets) <= 5000",message="a schedule has at most 5000 steps"
type Schedule struct {
	// One gain for each step, actions by states. Without gains the schedule is open loop.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	Gains []Matrix `json:"gains,omitempty"`
	// One row for each step, with one number for each action.
	// +optional
	Offsets Series `json:"offsets,omitempty"`
	// The dither's covariance at every step: actions by actions.
	// +optional
	Covariance Matrix `json:"covariance,omitempty"`
}

// PlanList is a list of Plans.
//
// +kubebuilder:object:root=true
type PlanList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Plan `json:"items"`
}
