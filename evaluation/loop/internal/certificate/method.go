package certificate

import "github.com/plangate/plangate/evaluation/loop/internal/sums"

// A basis is what an estimator rests on, and so what its certificate must show.
type basis int

// The bases.
const (
	// TrajectoryWeights are importance weights on the steps of an episode.
	TrajectoryWeights basis = iota + 1
	// StationaryWeights are importance weights on the stationary laws.
	StationaryWeights
	// QuadraticFit is a regression on the monomials to degree 2.
	QuadraticFit
	// LinearFit is a regression of the plant.
	LinearFit
	// Replayed is such a regression, with the plan run on its residuals.
	Replayed
)

// A Method is an estimator as a certificate sees it.
type Method struct {
	Name  string
	Basis basis
}

func (m Method) String() string { return m.Name }

// Weighted reports whether the method needs the plan and the logger to have densities.
func (m Method) Weighted() bool {
	return m.Basis == TrajectoryWeights || m.Basis == StationaryWeights
}

// Linear reports whether the method rests on a regression of the plant alone.
func (m Method) Linear() bool { return m.Basis == LinearFit || m.Basis == Replayed }

// Samples is what the method counts: episodes, or the transitions that reach back so far.
func (m Method) Samples(summary *sums.Summary, history int) int {
	if m.Basis == TrajectoryWeights {
		return summary.Episodes
	}
	return summary.Rows(history)
}

// Options say what it takes to be certified.
type Options struct {
	// Methods are tried in order. Either all are weighted or none is.
	Methods      []Method
	MinEffective float64
	// Smoothing, if not nil, is the τ for weights. ModelError is the share of its correction that is in doubt.
	Smoothing  *float64
	ModelError float64
	// Limits has each action's bounds in its own units, which are infinite where none is stated.
	Limits [][2]float64
	// AnyRange lets a plan act outside the logged range.
	AnyRange bool
}
