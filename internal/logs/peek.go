package logs

import (
	"context"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
)

// Peek gives other columns of the same content to a sink, in the files' order, until the sink returns an error.
// It changes nothing that the reader says of its scans.
func (r *Reader) Peek(ctx context.Context, wanted format.Selection, to table.Sink) error {
	other := r.table
	other.Wanted, other.Workers = wanted, 1
	_, err := other.Scan(ctx, to)
	return err
}
