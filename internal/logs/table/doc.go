// Package table defines the rows that pass from a log's formats to the families of evaluation.
//
// A [Sink] is given a log's [Shape], and then one [Batch] of rows after another. A run is the rows of one episode
// of one unit, and an [Order] checks that runs come whole and by time. A row's line says both which object
// has it and where, so that [Shape.Locate] can place a fault that is found much later.
//
// Whatever keeps something of the rows counts its memory with [Metered] or [Reserve].
package table
