package contexts

// A Context is all the rows that share the values of the context columns, as one plan sees them.
type Context struct {
	Values     []string
	ActionSets []*ActionSet
	// Coverage is that of all the action sets, once the index is finished.
	Coverage
	// Logged lists the actions that the logger took. Like rule, it is kept only for a table.
	Logged []string
	rule   *rule
}

// Defaulted reports whether the context falls to the default row of a table.
func (c *Context) Defaulted() bool { return c.rule != nil && len(c.rule.columns) == 0 }

// An ActionSet is a context's rows with one list of permitted actions, and a table's probabilities under
// that list. A scored plan has one for each context.
type ActionSet struct {
	Coverage
	Probabilities map[string]float64
	in            *Context
	permitted     []string
}

// A Coverage sums single steps' weights, whose mean is the plan's probability on the actions that
// the logger can take.
type Coverage struct {
	Rows, Weights, Squares, Propensities float64
	// Forgone sums the plan's probability of other actions in the rows where the logger had no
	// choice. That much is missing for certain.
	Forgone float64
}

func (c *Coverage) add(weights, propensities []float64) {
	sum, squares, chances := c.Weights, c.Squares, c.Propensities
	for i, weight := range weights {
		sum, squares, chances = sum+weight, squares+weight*weight, chances+propensities[i]
		if propensities[i] == 1 {
			c.Forgone += 1 - weight
		}
	}
	c.Rows, c.Weights, c.Squares, c.Propensities = c.Rows+float64(len(weights)), sum, squares, chances
}

// Join adds other rows.
func (c *Coverage) Join(o Coverage) {
	*c = Coverage{c.Rows + o.Rows, c.Weights + o.Weights, c.Squares + o.Squares, c.Propensities + o.Propensities, c.Forgone + o.Forgone}
}

// Mean is the mean of the weights.
func (c Coverage) Mean() float64 { return c.Weights / c.Rows }

// Variance is the variance of the weights.
func (c Coverage) Variance() float64 { return max(0, c.Squares/c.Rows-c.Mean()*c.Mean()) }

// An Action sums a table's weights in the rows, of any context, in which the logger took it.
type Action struct {
	Name             string
	Weights, Squares float64
}

// A Choice is a row's action set and, for a table, its logged action.
type Choice struct {
	set    *ActionSet
	action *Action
}

// Weighed is what one plan makes of some rows.
type Weighed struct {
	Weights []float64
	// Choices has each row's. It is empty if the plan has one action set for all rows, which is Only.
	Choices []Choice
	Only    *ActionSet
}

// Cover adds the weights, which must be those of single steps, to their action sets and actions.
func (w *Weighed) Cover(propensities []float64) {
	if len(w.Choices) == 0 {
		w.Only.add(w.Weights, propensities)
	}
	for i, c := range w.Choices {
		c.set.add(w.Weights[i:i+1], propensities[i:i+1])
		if weight := w.Weights[i]; c.action != nil {
			c.action.Weights, c.action.Squares = c.action.Weights+weight, c.action.Squares+weight*weight
		}
	}
}
