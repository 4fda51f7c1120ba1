package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// WorkersLabel must be "true" on a ServiceAccount or a PersistentVolumeClaim for
// workers to use it.
const WorkersLabel = "plangate.dev/workers"

// Workers are the pods of an Indexed Job, each of which sums its share of the logs' objects.
type Workers struct {
	// The most pods that share the objects.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +kubebuilder:validation:XValidation:rule="self == int(self)",message="must be a whole number"
	Count int32 `json:"count"`
	// What each pod is given, up to the administrator's limits.
	// +optional
	Resources WorkerResources `json:"resources,omitzero"`
	// The ServiceAccount whose workload identity reads an s3:// URL. It must be labelled `plangate.dev/workers: "true"`.
	// +optional
	ServiceAccountRef *Reference `json:"serviceAccountRef,omitempty"`
	// The PersistentVolumeClaim in which logs.path starts. It must be labelled `plangate.dev/workers: "true"`.
	// +optional
	ClaimRef *Reference `json:"claimRef,omitempty"`
}

// WorkerResources are a pod's requests, which are also its limits.
type WorkerResources struct {
	// The processors, such as 2 or 500m. If absent, 1.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self > 0 : self.matches('^([1-9][0-9]{0,5}m?|[0-9]{1,3}[.][0-9]{0,2}[1-9])$')",message="must be a number of processors above 0, such as 2 or 500m"
	// +optional
	CPU *resource.Quantity `json:"cpu,omitempty"`
	// The memory, such as 512Mi or 2Gi. If absent, 512Mi.
	// +kubebuilder:validation:XValidation:rule="type(self) == string && self.matches('^[1-9][0-9]{0,5}([.][0-9]{1,3})?[MG]i?$')",message="must be a size in M, Mi, G or Gi, such as 512Mi"
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`
}
