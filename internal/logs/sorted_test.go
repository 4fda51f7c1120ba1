package logs

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestTheSortsTemporaryFileIsBounded(t *testing.T) {
	text := []byte("time,x,u\n")
	for time := 1000; time > 0; time-- {
		text = fmt.Appendf(text, "%d,1,2\n", time)
	}
	log := New(Bytes("log.csv", text), Columns{Observed: []string{"x"}, Actions: []string{"u"}})
	// A record takes 48 bytes, so a part has 100.
	sorted := &sortedTable{partBytes: 4800, spillBytes: 10_000}
	defer sorted.close()
	fault, ok := errors.AsType[*InputError](sorted.load(t.Context(), log.table))
	if !ok || !strings.HasPrefix(fault.Error(), "log.csv, row 301: passes the limit of 16 GiB for the temporary file") || sorted.spool.size != 9600 {
		t.Errorf("wrote %d bytes, with the fault %v", sorted.spool.size, fault)
	}
}
