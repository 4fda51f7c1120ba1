package logs

import (
	"errors"
	"fmt"
)

// A row's line in a log is its object's index, then lineBits for its line in that object.
// With MaxObjects and maxLogBytes, it fits in the 53 bits that a float64 holds exactly.
const (
	lineBits = 36
	lineMask = 1<<lineBits - 1
)

// place restates an error about a row of the log as one about a row of its object.
func (s *snapshot) place(err error) error {
	fault, ok := errors.AsType[*InputError](err)
	if !ok || fault.Source != s.source.Name || fault.Row == 0 {
		return err
	}
	placed := *fault
	placed.Source, placed.Row = s.objects[fault.Row>>lineBits].Name, fault.Row&lineMask
	return &placed
}

// rowName names a row in a message about another.
func (s shape) rowName(line, about int64) string {
	if line>>lineBits == about>>lineBits {
		return fmt.Sprintf("row %d", line&lineMask)
	}
	return fmt.Sprintf("row %d of %s", line&lineMask, s.objects[line>>lineBits].Name)
}
