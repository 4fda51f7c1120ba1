// Package extsort puts the rows of a log in order, in bounded memory, with an external merge sort.
//
// [Sort] scans the rows once to rank their runs: units by name, and a unit's episodes by their start. It scans
// them again to write records of one size, in sorted parts, to a temporary file. Each scan of the [Table] merges those parts.
package extsort
