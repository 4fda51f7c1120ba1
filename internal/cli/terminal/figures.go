package terminal

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/plangate/plangate/api/v1alpha1"
)

// Interval writes an estimate and its bounds.
func Interval(i v1alpha1.Interval) string {
	return fmt.Sprintf("%-10s [%s, %s]", cmp.Or(Figure(i.Value), "unknown"), cmp.Or(Figure(i.Lower), "unbounded"), cmp.Or(Figure(i.Upper), "unbounded"))
}

// Figure writes a number, or nothing for one that the status leaves out.
func Figure(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'g', 5, 64)
}
