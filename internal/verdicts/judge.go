package verdicts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// A Decision is what a delivery tool should do. Only Pass lets a change through.
type Decision string

// The decisions. Hold covers whatever waiting or a repair may change, errors included.
const (
	Pass Decision = "Pass"
	Hold Decision = "Hold"
	Fail Decision = "Fail"
)

// An Answer is the body of every response.
type Answer struct {
	Decision Decision `json:"decision"`
	From     string   `json:"from"`
	Revision string   `json:"revision"`
	Message  string   `json:"message"`
}

// A Cluster is where answers come from. No verdict or revision in it may be cached.
type Cluster struct {
	Reader client.Reader
	// Evidence returns what the evaluations of a gate's workload say.
	Evidence func(context.Context, *v1alpha1.RolloutGate) ([]gate.Evidence, error)
	// Copies reads what is stored under the names of a gate's revisions.
	Copies func(context.Context, *v1alpha1.RolloutGate, []string) (map[string]gate.Copies, error)
	// Workload reads a gate's target.
	Workload func(context.Context, *v1alpha1.RolloutGate) (gate.Workload, error)
}

// gate returns the gate in charge of the workload with this gate.Name, or of the one that the named gate guards.
func (c Cluster) gate(ctx context.Context, namespace, name string) (*v1alpha1.RolloutGate, error) {
	g := &v1alpha1.RolloutGate{}
	missing := c.Reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, g)
	switch {
	case missing == nil && gate.IsAutomatic(g):
		name = gate.Target(g)
	case !apierrors.IsNotFound(missing):
		return g, missing
	}
	var gates v1alpha1.RolloutGateList
	if err := c.Reader.List(ctx, &gates, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	if g, _ = gate.InCharge(gates.Items, name); g == nil {
		return nil, cmp.Or(missing, errors.New("the RolloutGate is being deleted"))
	}
	return g, nil
}

func (c Cluster) answer(ctx context.Context, g *v1alpha1.RolloutGate, change v1alpha1.Change) (Answer, error) {
	evidence, err := c.Evidence(ctx, g)
	if err != nil {
		return Answer{}, err
	}
	copies, err := c.Copies(ctx, g, []string{change.From, change.To})
	if err != nil {
		return Answer{}, err
	}
	decision, message := judge(g, change, evidence, copies)
	return Answer{decision, change.From, change.To, message}, nil
}

// judge applies the gate's rules as if the change's start were live. The gate's own status
// cannot say: while a canary waits, the workload's template already has the new revision.
func judge(g *v1alpha1.RolloutGate, change v1alpha1.Change, evidence []gate.Evidence, copies map[string]gate.Copies) (Decision, string) {
	// Those that lead to the start say which plan it is.
	bearing := slices.DeleteFunc(slices.Clone(evidence), func(e gate.Evidence) bool { return e.Change != change && e.Change.To != change.From })
	evidence = slices.DeleteFunc(slices.Clone(bearing), func(e gate.Evidence) bool { return e.Change != change })
	supposed := gate.AsIfLive(g, change.From, copies, bearing)
	switch ground, hold := gate.Admit(supposed, change), gate.HoldOf(supposed.Status, change.To); {
	case ground == gate.Overridden:
		i := slices.IndexFunc(g.Spec.Overrides, func(o v1alpha1.Override) bool { return o.From == change.From && o.Revision == change.To })
		return Pass, "An override admits this change: " + g.Spec.Overrides[i].Reason
	case change.From == "" || change.To == "":
		return Hold, fmt.Sprintf("The old or the new pod template has no revision where RolloutGate %s's planFrom points. Add it, or override.", g.Name)
	case ground == gate.Unchanged:
		return Pass, "The revision does not change."
	case len(evidence) == 0 && goesBack(g.Status, change):
		return Pass, "This goes back to a revision in the gate's history."
	case ground == gate.Passed:
		return Pass, "Every evaluation of this change is Favourable."
	case hold == "":
		return Hold, "No PlanEvaluation is for this change. Apply one whose rolloutRef has this from and this revision."
	case slices.ContainsFunc(evidence, func(e gate.Evidence) bool { return e.Verdict == v1alpha1.VerdictUnfavourable }):
		return Fail, hold
	default:
		return Hold, hold
	}
}

// goesBack reports whether the change ends at a revision that was live before its start. The
// gate drops the start from its history once it has seen the workload go back.
func goesBack(status v1alpha1.RolloutGateStatus, change v1alpha1.Change) bool {
	from, to := slices.Index(status.History, change.From), slices.Index(status.History, change.To)
	if from < 0 {
		return to == 0 && status.Arrival == v1alpha1.ArrivalRestored
	}
	return to > from
}
