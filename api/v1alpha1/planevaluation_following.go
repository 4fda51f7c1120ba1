package v1alpha1

// Following is what one look at a growing log hands on to the next. It lasts until
// the spec changes, through failures and restarts.
type Following struct {
	// The length of the log when it was last evaluated. It must go on beginning with those bytes.
	Bytes int64 `json:"bytes"`
	// The digest of those bytes.
	// +optional
	Digest Digest `json:"digest,omitempty"`
	// Which files those bytes were in, so that any of them may grow. Opaque.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Objects string `json:"objects,omitempty"`
	// The inputs.liveSince that those looks were for. They start anew when it changes.
	// +kubebuilder:validation:MaxLength=32
	// +optional
	LiveSince string `json:"liveSince,omitempty"`
	// True once the log has not begun with them. There is then no verdict until the spec changes.
	// +optional
	Rewritten bool `json:"rewritten,omitempty"`
	// The last look that was Favourable, unless a later one withdrew it. Only the verdict says whether it is in force.
	// +optional
	Pass *Pass `json:"pass,omitempty"`
}

// A Pass is a look at a growing log that was Favourable.
type Pass struct {
	// The plant and the plans that it is for.
	Digests `json:",inline"`

	// The rows that the log had.
	Rows int64 `json:"rows"`
	// The tolerance that was in force.
	Tolerance float64 `json:"tolerance"`
}
