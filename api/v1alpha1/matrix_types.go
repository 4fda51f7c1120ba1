package v1alpha1

// A Vector has one number for each state, or for each action.
// +kubebuilder:validation:MaxItems=32
// +listType=atomic
type Vector []float64

// A Matrix is a list of rows.
// +kubebuilder:validation:MaxItems=32
// +kubebuilder:validation:items:MaxItems=32
// +kubebuilder:validation:XValidation:rule="self.all(row, size(row) == size(self[0]))",message="all rows must have the same length"
// +listType=atomic
type Matrix [][]float64

// A Series has one vector for each step.
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=5001
// +kubebuilder:validation:items:MaxItems=32
// +kubebuilder:validation:XValidation:rule="self.all(row, size(row) == size(self[0]))",message="all rows must have the same length"
// +listType=atomic
type Series [][]float64
