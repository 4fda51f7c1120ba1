package loop

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/plangate/plangate/evaluation"
)

// A Recipe says how a log is to be summed. It follows from the problem, the log's head and
// its Histories, so [NewRecipe] makes the same in another process.
type Recipe struct {
	// Histories is how far back the method reads, and how far the checks do.
	Histories [2]int

	source source
	recipe recipe
	// pilot, if not nil, makes the recipe's.
	pilot func() *pilot
}

// NewRecipe is the recipe with these histories that [Cache.EvaluateSums] asks for.
func NewRecipe(ctx context.Context, p Problem, head evaluation.Blocks, reach [2]int) (*Recipe, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if reach[0] < 0 || reach[0] > reach[1] || reach[1] > maxLags {
		return nil, fault("history", fmt.Sprintf("is %d, which no evaluation asks for", reach))
	}
	s, start, err := beginStudy(ctx, p, head, &Cache{})
	if err != nil {
		return nil, err
	}
	return s.at(reach[0]).recipe(start, histories{reach[0], reach[1]}), nil
}

// recipe is for a study that has the method's history.
func (s *study) recipe(head *study, h histories) *Recipe {
	r := &Recipe{
		Histories: [2]int{h.method, h.checks}, source: s.source,
		recipe: recipe{view: s.view().withHistory(h.checks), horizon: s.horizon, cost: s.cost},
	}
	if slices.Contains(s.candidates(), FQE) {
		r.recipe.features = new(s.view())
	}
	if !s.problem.Unchecked {
		r.pilot, r.recipe.timelineHistory = sync.OnceValue(head.at(h.checks).pilot), max(h.checks, head.loggerHistory())
	}
	return r
}

// Key is the same for two recipes of one head if they give the same sums.
func (r *Recipe) Key() string {
	of := r.recipe
	key := fmt.Sprint(r.source.key, r.source.clamp, of.view, of.features, of.timelineHistory, r.pilot != nil, of.horizon)
	if of.horizon > 0 {
		key += fmt.Sprint(cells(of.cost.curve), of.cost.slopes)
	}
	return key
}

// ready is the recipe with its pilot.
func (r *Recipe) ready() recipe {
	ready := r.recipe
	if r.pilot != nil {
		ready.pilot = r.pilot()
	}
	return ready
}
