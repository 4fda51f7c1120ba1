package extsort

import (
	"errors"
	"strings"
	"testing"

	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

func TestTheSortsTemporaryFileIsBounded(t *testing.T) {
	reversed := table.Batch{Values: make([]float64, 2000)}
	for i := range 1000 {
		reversed.Rows = append(reversed.Rows, table.Row{Line: int64(2 + i), Time: float64(1000 - i)})
	}
	// A record takes 48 bytes, so a part has 100.
	sorted := &Table{partBytes: 4800, spillBytes: 10_000}
	defer sorted.Close()
	fault, ok := errors.AsType[*objects.InputError](sorted.load(func(to table.Sink) error {
		to.Begin(table.Shape{Source: "log.csv", Width: 2, Time: "time"})
		return to.Write(reversed)
	}))
	if !ok || !strings.HasPrefix(fault.Error(), "log.csv, row 301: passes the limit of 16 GiB for the temporary file") || sorted.file.Size() != 9600 {
		t.Errorf("wrote %d bytes, with the fault %v", sorted.file.Size(), fault)
	}
}
