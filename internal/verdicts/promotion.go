package verdicts

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/plangate/plangate/api/v1alpha1"
)

// askedOfGate answers a tool, such as Kargo, that asks before it changes the workload.
func (c Cluster) askedOfGate(ctx context.Context, request *http.Request) (Answer, error) {
	revision := request.URL.Query().Get("revision")
	if revision == "" {
		return Answer{}, errors.New("name the revision to be rolled out in the query parameter revision")
	}
	g, err := c.gate(ctx, request.PathValue("namespace"), request.PathValue("gate"))
	if err != nil {
		return Answer{}, err
	}
	workload, err := c.Workload(ctx, g)
	switch {
	case err != nil:
		return Answer{}, err
	case workload.Revision != "" && workload.Revision != g.Status.Live:
		return Answer{}, fmt.Errorf("RolloutGate %s has not yet seen its workload's revision: if this lasts, check the operator", g.Name)
	}
	change := v1alpha1.Change{From: g.Status.Live, To: revision}
	// A revision that arrived unapproved, as a waiting canary's does, vouches for nothing.
	if g.Status.Arrival == v1alpha1.ArrivalUnapproved {
		if len(g.Status.History) < 2 {
			return Answer{}, fmt.Errorf("RolloutGate %s knows no approved revision to start from: override its live one", g.Name)
		}
		change.From = g.Status.History[1]
	}
	return c.answer(ctx, g, change)
}
