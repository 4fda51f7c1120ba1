package contexts

import "github.com/plangate/plangate/evaluation/decision/rowblock"

// A firstRow is the first row with its action set, or with its action in its context.
type firstRow struct {
	line     int64
	set      *ActionSet
	action   string
	opensSet bool
}

// An Occurrence is such a first row as plain data, with the sums of the action set that it opened and, if it
// is the first with its action, of that.
type Occurrence struct {
	Line             int64
	Labels           rowblock.Labels
	Coverage         Coverage
	Weights, Squares float64
}

// Occurrences returns all that another index needs to [Index.Join] this one.
func (x *Index) Occurrences() []Occurrence {
	all := make([]Occurrence, len(x.firstRows))
	actions := x.Actions
	for i, first := range x.firstRows {
		all[i] = Occurrence{Line: first.line, Labels: rowblock.Labels{Action: first.action, Context: first.set.in.Values, Permitted: first.set.permitted}}
		if first.opensSet {
			all[i].Coverage = first.set.Coverage
		}
		if len(actions) > 0 && actions[0].Name == first.action {
			all[i].Weights, all[i].Squares, actions = actions[0].Weights, actions[0].Squares, actions[1:]
		}
	}
	return all
}

// Join reads later occurrences as if they were rows, so they meet the checks and limits that a scan would.
func (x *Index) Join(later []Occurrence) error {
	for i := range later {
		found, err := x.read(later[i].Line, &later[i].Labels)
		if err != nil {
			return err
		}
		if found.set.Join(later[i].Coverage); found.action != nil {
			found.action.Weights, found.action.Squares = found.action.Weights+later[i].Weights, found.action.Squares+later[i].Squares
		}
	}
	return nil
}
