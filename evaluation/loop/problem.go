package loop

import (
	"slices"

	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// The largest problem that this package takes.
const (
	// MaxVariables bounds the states, inputs and actions together.
	MaxVariables = 32
	// MaxHorizon bounds the horizon, and so a schedule's length.
	MaxHorizon = 5000
	// MaxHistory, which is 8, bounds the earlier steps that join the state.
	MaxHistory = sums.MaxLags
	// MaxMemory bounds a controller's memory.
	MaxMemory = 32
	// MaxContext bounds the context columns.
	MaxContext = 16
	// MaxResamples bounds a bootstrap's draws.
	MaxResamples = 2000
)

// A Method is an estimator of a plan's cost.
type Method string

// The methods. The zero value is Auto.
const (
	// Auto is Replay where the loop is not linear or has a long memory. Otherwise it is FQE where that applies
	// and is certified, else Model.
	Auto Method = "Auto"
	// PDIS is per-decision importance sampling over episodes.
	PDIS Method = "PDIS"
	// MIS is importance sampling on the stationary laws of state and action.
	MIS Method = "MIS"
	// DR is MIS with the model's relative value as a control variate.
	DR Method = "DR"
	// FQE is fitted Q evaluation with quadratic features.
	FQE Method = "FQE"
	// Model is the plan's exact cost on the least-squares plant.
	Model Method = "Model"
	// Replay runs the plan, through its actuators, on the disturbances that the log itself met.
	Replay Method = "Replay"
)

// A Plant is one step of the loop, x' = A x + B u + Offset + w with
// w ~ N(0, Noise). In every type of this package, a matrix is a slice of rows, and
// an omitted matrix or vector is zero. A may have a further column for each input.
type Plant struct {
	A, B   [][]float64
	Offset []float64
	Noise  [][]float64
}

// A Law is the Gaussian that episodes start from. Its covariance may be singular.
type Law struct {
	Mean       []float64
	Covariance [][]float64
}

// A Cost is ½ (x − target)ᵀ Q (x − target) + ½ uᵀ R u a step. Q and R are symmetric
// and may be indefinite.
type Cost struct {
	// Q weighs the states and R the actions, in the order of their names.
	Q, R [][]float64
	// Target is the state to hold.
	Target []float64
	// Targets, in place of Target, has one target for each of the horizon + 1
	// states. No step reads the last.
	Targets [][]float64
	// TargetInputs names, for each state, an input that is added to its target, or is empty.
	// Such an input is taken not to act on the plant.
	TargetInputs []string
	// StatePrices and ActionPrices add a cost for each unit of a state and of an action.
	StatePrices, ActionPrices []float64
	// Rate adds ½ Δuᵀ Rate Δu, with Δu the change of the action since the last step.
	Rate [][]float64
	// Absolute adds a price for each unit of a state's distance from its target. Only Replay evaluates it.
	Absolute []float64
	// Outside adds a price for each step that a state spends outside a range. Only Replay evaluates it.
	Outside []Range
}

// A Range is where a state should stay. A nil side has no bound.
type Range struct {
	State    string
	Min, Max *float64
	Price    float64
}

// A Limit is an action's actuator, which every plan's commands go through. Its parts are those of a [policy.Actuator].
type Limit struct {
	Action               string
	Step, Deadband, Rate float64
	Min, Max             *float64
}

// A Problem asks what a plan costs on a loop. [Evaluate] needs States, Actions, Plan and Cost, and
// [Certify] needs Plant and Logger in place of Cost. Every other field has a default.
type Problem struct {
	// States and Actions name the variables. Columns gives their order in a row.
	States, Actions []string
	// Inputs names columns that no plan affects, such as a load or a set point. A plan is
	// evaluated on inputs like the logs'.
	Inputs []string
	// Context names further columns that the logger may have read. The checks ask
	// whether they move the plant.
	Context []string
	// Dither names, for each action, the column with the noise that was added to it on purpose in
	// that row. It is empty for an action that has none.
	Dither []string
	// Randomised is the caller's word that all of the actions' unexplained movement was deliberate.
	// Without it, a pass needs a Dither, a set point that moves, or a Logger that the log bears out.
	Randomised bool
	// Limits has the actuators. Only Replay evaluates a plan that they would often change.
	Limits []Limit
	// Plant is the stated model. Evaluate fits one if it is nil.
	Plant *Plant
	// Plan is the target policy, whose cost is asked for.
	Plan Plan
	// Logger is the behaviour policy, which made the logs. Evaluate fits one if it is nil.
	Logger Plan
	// Baseline is what the plan is compared with, by the same method. If it is nil,
	// that is the logs' own cost.
	Baseline Plan
	// Cost is what a step costs. Certify does not read it.
	Cost Cost
	// Method is the estimator. The default is Auto.
	Method Method
	// Horizon asks for the cost over this many steps from the logs' starts. Zero
	// asks for the average cost a step or, for a Schedule, over its length.
	Horizon int
	// Initial is where runs start when there are no logs. Evaluate does not read it. Its
	// default is the loop's stationary law.
	Initial *Law
	// History is the number of earlier steps that join the state for FQE and Model.
	// If it is nil, it is the furthest of the last three that the logs show to matter.
	History *int
	// Smoothing is the τ that gives a deterministic plan a density, for PDIS, MIS
	// and DR. If it is nil, one is chosen.
	Smoothing *float64
	// ModelError is the share of the smoothing correction that the interval counts
	// as unverified. The default is 1.
	ModelError *float64
	// MinEffective is the fewest effective samples that certify. The default is 100.
	MinEffective *float64
	// Confidence is the intervals' two-sided level. The default is 0.95.
	Confidence *float64
	// Growing makes the intervals hold at every look at a log that grows from a
	// fixed start, at a price in width.
	Growing bool
	// Resamples (default 200) is the number of draws of PDIS's bootstrap over units,
	// and MaxRefused (default 0.05) the share of them that the certificate may refuse.
	Resamples  int
	MaxRefused *float64
	// Unchecked gives the method's own intervals, with no checks and no test of the
	// logged range. It is for studying the methods: such a verdict is not safe.
	Unchecked bool
	// LoggerName is how a message begins a sentence about the Logger.
	LoggerName string
	// NameRows words some of a [evaluation.Block]'s Lines for a message, as in "rows 3 and 7 of a.csv".
	// It is called after the log is read. If it is nil, they are given as numbers.
	NameRows func(lines []int64) string
}

// Columns names the values of a row of the log, in order.
func (p Problem) Columns() []string {
	return slices.Concat(p.States, p.Inputs, p.context(), p.Actions)
}

// context names the columns that are logged beside the loop: the context, and then the dither.
func (p Problem) context() []string {
	return slices.Concat(p.Context, slices.DeleteFunc(slices.Clone(p.Dither), func(name string) bool { return name == "" }))
}
