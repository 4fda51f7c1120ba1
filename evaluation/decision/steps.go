package decision

// stepsAtOnce is about how many steps are added at a time: enough to be worth another goroutine, and
// few enough to stay in a core's cache. No result depends on it.
const stepsAtOnce = 4096

// A place is a step's number in its episode, times unitGroups, plus the group of the episode's unit.
type place uint32

func (p place) step() int { return int(p / unitGroups) }

func (p place) unitGroup() int { return int(p % unitGroups) }

// steps are rows that have been checked and weighed, column by column. They hold nothing of the log's.
type steps struct {
	places                []place
	rewards, propensities []float64
	// These are empty without a reward model.
	modelRewards, modelValues []float64
	// sides has the plan's columns and the baseline's.
	sides [2]sideSteps
	// episodic is false only if every step is an episode's first.
	episodic bool
}

// sideSteps are what one plan makes of some steps.
type sideSteps struct {
	// weights are the single steps' at first, and then their running products.
	weights []float64
	// menus is empty if the plan has one for all rows, which is only.
	menus []*menu
	only  *menu
}

// A span is the steps from one up to another.
type span struct{ from, to int }

// part moves the steps from open on to rest, and removes those that are left out.
func (s *steps) part(open int, leftOut []span, rest *steps) {
	partColumn(&s.places, &rest.places, open, leftOut)
	partColumn(&s.rewards, &rest.rewards, open, leftOut)
	partColumn(&s.propensities, &rest.propensities, open, leftOut)
	partColumn(&s.modelRewards, &rest.modelRewards, open, leftOut)
	partColumn(&s.modelValues, &rest.modelValues, open, leftOut)
	for i := range s.sides {
		partColumn(&s.sides[i].weights, &rest.sides[i].weights, open, leftOut)
		partColumn(&s.sides[i].menus, &rest.sides[i].menus, open, leftOut)
		rest.sides[i].only = s.sides[i].only
	}
	rest.episodic = len(rest.places) > 1
}

func partColumn[T float64 | place | *menu](column, rest *[]T, open int, leftOut []span) {
	all := *column
	if *rest = (*rest)[:0]; len(all) == 0 {
		return
	}
	*rest = append(*rest, all[open:]...)
	kept, from := all[:0], 0
	for _, gap := range leftOut {
		kept, from = append(kept, all[from:gap.from]...), gap.to
	}
	kept = append(kept, all[from:open]...)
	*column = kept
}
