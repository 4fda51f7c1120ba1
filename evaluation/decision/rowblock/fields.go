package rowblock

// The largest log that can be evaluated.
const (
	// MaxContexts bounds the distinct combinations of the context columns' values, and
	// MaxPairs those of a context and a logged action.
	MaxContexts = 200_000
	MaxPairs    = 1_000_000
	// MaxSteps bounds an episode's length.
	MaxSteps = 1_000_000
)

// The fields that an evaluation.RowError can name.
const (
	FieldReward        = "reward"
	FieldPropensity    = "propensity"
	FieldPlanScore     = "plan's probability"
	FieldBaselineScore = "baseline's probability"
	FieldModelReward   = "modelReward"
	FieldModelValue    = "modelValue"
	FieldAction        = "action"
	FieldContext       = "context"
	FieldPermitted     = "permitted"
	FieldEpisode       = "episode"
)
