package logs

import "context"

type pouring struct{ all tally }

func (p *pouring) locate(h header) (layout, error) { return h.locate(selection{}) }
func (p *pouring) take(*parser) error              { return nil }
func readCSV(context.Context, *input) error        { return nil }
