package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PlanAnnotation is where a gate without planFrom reads the revision.
const PlanAnnotation = "plangate.dev/plan"

// A published Plan is an immutable ConfigMap. The admission policy lets only the
// operator create one with such a name.
const (
	// PublishedSuffix follows the Plan's name in the ConfigMap's.
	PublishedSuffix = ".plangate"
	// PublishedKey holds the Plan's spec, as JSON.
	PublishedKey = "plan.json"
)

// A Mode says whether a gate refuses anything.
// +kubebuilder:validation:Enum=Enforce;Audit
type Mode string

// The modes.
const (
	ModeEnforce Mode = "Enforce"
	ModeAudit   Mode = "Audit"
)

// The conditions of a RolloutGate and their reasons. It also has Ready.
const (
	// ConditionBypassed is true while the live revision is one that arrived without
	// a pass. Its reason is the Arrival.
	ConditionBypassed = "Bypassed"

	// ReasonEnforced says that every change of the workload's revision is judged.
	ReasonEnforced = "Enforced"
	// ReasonWorkloadAbsent says that the gate waits for its workload to be created.
	ReasonWorkloadAbsent = "WorkloadAbsent"
	// ReasonRevisionNotFound says that the workload has nothing where planFrom points.
	ReasonRevisionNotFound = "RevisionNotFound"
	// ReasonNotEnforced says that no admission policy covers the workload.
	ReasonNotEnforced = "NotEnforced"
	// ReasonAudit says that the gate judges changes, and refuses none.
	ReasonAudit = "Audit"
	// ReasonPlanNotPublished says that the live revision's ConfigMap cannot be made, or holds another plan.
	ReasonPlanNotPublished = "PlanNotPublished"
)

// An Arrival is how a revision came to be live.
// +kubebuilder:validation:Enum=Adopted;Passed;Restored;Overridden;Unapproved
type Arrival string

// The arrivals.
const (
	// ArrivalAdopted is that of the first revision that a gate sees.
	ArrivalAdopted Arrival = "Adopted"
	// ArrivalPassed is that of a revision with a pass.
	ArrivalPassed Arrival = "Passed"
	// ArrivalRestored is that of a revision from the history.
	ArrivalRestored Arrival = "Restored"
	// ArrivalOverridden is that of a revision with an override and no pass.
	ArrivalOverridden Arrival = "Overridden"
	// ArrivalUnapproved is that of a revision with neither.
	ArrivalUnapproved Arrival = "Unapproved"
)

// A TargetReference names the workload that a gate guards.
// +kubebuilder:validation:XValidation:rule="(self.kind == 'Rollout') == (self.apiGroup == 'argoproj.io')",message="apiGroup must be argoproj.io for a Rollout, and apps for the other kinds"
type TargetReference struct {
	// APIGroup is the workload's API group.
	// +kubebuilder:validation:Enum=apps;argoproj.io
	// +kubebuilder:default=apps
	// +optional
	APIGroup string `json:"apiGroup,omitempty"`
	// Kind is the workload's kind.
	// +kubebuilder:validation:Enum=Deployment;StatefulSet;DaemonSet;Rollout
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:default=Deployment
	// +optional
	Kind string `json:"kind,omitempty"`
	// Name is the workload's name, in the gate's namespace.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=242
	Name string `json:"name"`
}

// A RevisionSource is the place in a pod template that says which plan runs.
// +kubebuilder:validation:XValidation:rule="[has(self.volume), has(self.container), has(self.annotation)].exists_one(set, set)",message="set exactly one of volume, container and annotation"
// +kubebuilder:validation:XValidation:rule="!has(self.published) || !self.published || has(self.volume)",message="published needs volume"
type RevisionSource struct {
	// Volume names a volume. The revision is the name of its ConfigMap.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Volume string `json:"volume,omitempty"`
	// Published has the operator publish each admitted Plan as the immutable ConfigMap
	// `<plan>.plangate`, for that volume to name. The revision is then the Plan's name.
	// +optional
	Published bool `json:"published,omitempty"`
	// Container names a container. The revision is its image.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Container string `json:"container,omitempty"`
	// Annotation names an annotation of the pod template. The revision is its value,
	// which is only a claim about what runs.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	// +optional
	Annotation string `json:"annotation,omitempty"`
}

// A Requirement is an evaluation that every pass needs.
type Requirement struct {
	// Criterion is that evaluation's rolloutRef.criterion.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Criterion string `json:"criterion"`
	// MaxTolerance is the largest tolerance that it may have in force, in its cost's or reward's units. If absent, any will do.
	// +optional
	MaxTolerance *float64 `json:"maxTolerance,omitempty"`
	// Column is the reward.column that it must measure. If absent, any will do.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Column string `json:"column,omitempty"`
	// Goal is the reward.goal that it must have. If absent, either will do.
	// +optional
	Goal Goal `json:"goal,omitempty"`
}

// An Override admits one change of revision without a pass.
// +kubebuilder:validation:XValidation:rule="self.from != self.revision",message="from and revision must differ"
type Override struct {
	// From is the revision to be replaced, or "" for a workload that has none.
	// +kubebuilder:validation:MaxLength=512
	From string `json:"from"`
	// Revision is the one to admit, or "" to allow its removal. A Rollout's
	// workloadRef is written, here and in From, as `workloadRef:Deployment/<name>`.
	// +kubebuilder:validation:MaxLength=512
	Revision string `json:"revision"`
	// Reason says why, for the record.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`
}

// RolloutGateSpec says which workload is gated, and what opens the gate.
type RolloutGateSpec struct {
	// TargetRef is the workload.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="targetRef is immutable"
	TargetRef TargetReference `json:"targetRef"`
	// PlanFrom is where the workload's revision is read.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="planFrom is immutable: delete the gate and create it again"
	// +kubebuilder:default={annotation: "plangate.dev/plan"}
	// +optional
	PlanFrom RevisionSource `json:"planFrom,omitzero"`
	// Mode is Enforce, or Audit to refuse nothing and only report.
	// +kubebuilder:default=Enforce
	// +optional
	Mode Mode `json:"mode,omitempty"`
	// Require lists the criteria that a pass needs an evaluation for.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=criterion
	// +optional
	Require []Requirement `json:"require,omitempty"`
	// Overrides admit changes without a pass, even while the operator is down.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Overrides []Override `json:"overrides,omitempty"`
}

// A Change replaces one revision with another.
type Change struct {
	// From is the revision that is replaced.
	// +kubebuilder:validation:MaxLength=512
	From string `json:"from"`
	// To is the revision that replaces it.
	// +kubebuilder:validation:MaxLength=512
	To string `json:"to"`
}

// A Hold is a revision that has evaluations and no pass.
type Hold struct {
	// Revision is the revision that is held.
	// +kubebuilder:validation:MaxLength=512
	Revision string `json:"revision"`
	// Message is the line that refuses it.
	// +kubebuilder:validation:MaxLength=640
	Message string `json:"message"`
}

// A Publication ties a revision to one plan.
type Publication struct {
	// Revision is the Plan's name.
	// +kubebuilder:validation:MaxLength=512
	Revision string `json:"revision"`
	// Digest is that of the Plan's spec, and so of the ConfigMap's plan.json.
	Digest Digest `json:"digest"`
}

// RolloutGateStatus is what the admission policy looks up.
type RolloutGateStatus struct {
	// ObservedGeneration is the generation that this status is for. Allowed and
	// Adopting count only while it is the gate's own.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Live is the last revision that the workload was seen with.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Live string `json:"live,omitempty"`
	// WorkloadRef is `<kind>/<name>` of what a Rollout was last seen to take its pod
	// template from. The gate judges that Deployment's revision.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	WorkloadRef string `json:"workloadRef,omitempty"`
	// Arrival is how that revision came to be live.
	// +optional
	Arrival Arrival `json:"arrival,omitempty"`
	// History is the live revision, then up to five before it that the workload may
	// go back to.
	// +kubebuilder:validation:MaxItems=6
	// +kubebuilder:validation:items:MaxLength=512
	// +listType=atomic
	// +optional
	History []string `json:"history,omitempty"`
	// Adopting is true while the workload may be created with any revision that is
	// not held, because the gate has never seen one.
	// +optional
	Adopting bool `json:"adopting,omitempty"`
	// Allowed lists the changes from the live revision that have a pass.
	// +kubebuilder:validation:MaxItems=128
	// +listType=atomic
	// +optional
	Allowed []Change `json:"allowed,omitempty"`
	// Held lists the revisions that have evaluations and no pass.
	// +kubebuilder:validation:MaxItems=128
	// +listType=atomic
	// +optional
	Held []Hold `json:"held,omitempty"`
	// Published lists, with planFrom.published, the plan of each revision that is in the
	// history or has a pass or an override. No other is published under its name.
	// +kubebuilder:validation:MaxItems=150
	// +listType=atomic
	// +optional
	Published []Publication `json:"published,omitempty"`
	// Conditions are Ready and Bypassed.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// A RolloutGate refuses a change of a workload's revision until evaluations pass it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=plangate
// +kubebuilder:validation:XValidation:rule="self.metadata.name == self.spec.targetRef.kind.lowerAscii() + '-' + self.spec.targetRef.name",message="a gate is named <kind>-<name> after its target, in lower case, such as deployment-pricer"
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Live",type=string,JSONPath=`.status.live`
// +kubebuilder:printcolumn:name="Arrival",type=string,JSONPath=`.status.arrival`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RolloutGate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RolloutGateSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RolloutGateStatus `json:"status,omitzero"`
}

// RolloutGateList is a list of RolloutGates.
// +kubebuilder:object:root=true
type RolloutGateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RolloutGate `json:"items"`
}
