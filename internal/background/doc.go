// Package background runs work on other goroutines, and brings its errors and panics back to the caller.
//
// A [Pipeline] is for a stream of jobs whose order matters. It has a fixed number of jobs, which it uses
// again and again, so their buffers are allocated once and bound its memory. Each job passes through
// the [Stages] that are set:
//
//	the caller fills it → Serial, one at a time → Parallel, several at once → Collect, in order
//
// [Ahead] is a pipeline whose jobs are filled in the background too, for reading ahead of a loop.
// A [Group] is for work in no order.
package background
