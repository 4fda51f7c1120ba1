package sums

// MaxLags is the most earlier rows that the sums relate a transition to.
const MaxLags = 8

// A rowClass is a set of tables in a group's [evaluation.Sums], one for each depth:
// the number of earlier rows, up to MaxLags, that a row's run has. Each table is the
// packed lower triangle of Σ v vᵀ, with v = (x', y) and y reaching back that far. A
// shorter history is a prefix of the table, so rows of any depth serve every fit that
// they can.
type rowClass int

// The classes of rows.
const (
	// EveryRow holds every transition.
	EveryRow rowClass = iota
	// startRow holds the first row of each episode or window, with x' zero.
	startRow
	// InnerRow holds the half of the transitions nearest the centre, and OutlyingRow
	// those that the pilot's plant misses by far. Both reach back only as far as the fit.
	InnerRow
	OutlyingRow
	rowClasses
)

func (class rowClass) table(depth int) int { return int(class)*(MaxLags+1) + depth }

// The other tables of a group.
const (
	// EpisodeCosts is the number of episodes or windows, and their total cost.
	EpisodeCosts = int(rowClasses)*(MaxLags+1) + iota
	// FeatureGram has each entry of Σ φ φᵀ once, by quartic, and FeatureCross is Σ φ ψᵀ. φ is the packed
	// y yᵀ, and ψ the same of what is known one step later.
	FeatureGram
	FeatureCross
	// NoiseGram is the packed Σ v vᵀ of v = (1, z, z², e²), with e the pilot's residuals
	// of the plant and then of the logger.
	NoiseGram
	// InputGram is the packed Σ v vᵀ of v = (1, the inputs' filters, the next inputs).
	InputGram
	// Presence is in the summary of a derived log: see [Buckets].
	Presence
)
