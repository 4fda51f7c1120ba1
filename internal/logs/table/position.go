package table

import (
	"errors"
	"fmt"

	"github.com/plangate/plangate/internal/objects"
)

// A row's line in a log is its object's index, then lineBits for its line in that object.
// Within the limits on a log's objects and bytes, it fits in the 53 bits that a float64 holds exactly.
const lineBits = 36

// MaxObjectIndex bounds what a line can hold of its object.
const MaxObjectIndex = 1 << (63 - lineBits)

// JoinLine is the line in a log of a line in one of its objects.
func JoinLine(object int, line int64) int64 { return int64(object)<<lineBits + line }

// SplitLine undoes JoinLine.
func SplitLine(line int64) (object int, within int64) {
	return int(line >> lineBits), line & (1<<lineBits - 1)
}

// Position names the object that has a line of the log, and gives the line within it.
func (s *Shape) Position(line int64) (object string, within int64) {
	index, within := SplitLine(line)
	return s.Objects[index], within
}

// Locate restates an error about a row of the log as one about a row of its object.
func (s *Shape) Locate(err error) error {
	fault, ok := errors.AsType[*objects.InputError](err)
	if !ok || fault.Source != s.Source || fault.Row == 0 {
		return err
	}
	placed := *fault
	placed.Source, placed.Row = s.Position(fault.Row)
	return &placed
}

// RowName names a row in a message about another.
func (s *Shape) RowName(line, about int64) string {
	object, row := s.Position(line)
	if other, _ := s.Position(about); other == object {
		return fmt.Sprintf("row %d", row)
	}
	return fmt.Sprintf("row %d of %s", row, object)
}
