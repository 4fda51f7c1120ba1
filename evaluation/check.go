package evaluation

// A Check tests an assumption that a certificate cannot see. When it fails, the plan is
// evaluated again without that assumption, and the reported intervals grow to hold both
// answers. A misfit that does not move the answer so costs little.
type Check struct {
	Name   string
	Passed bool
	// Shift is how far relaxing the assumption moves the difference. It is nil for a
	// check that passed, and where the relaxed fit gives no value.
	Shift *float64
	// Message says what was seen and, for a failed check, what to do.
	Message string
}
