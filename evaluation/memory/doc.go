// Package memory keeps evaluations that run side by side within the memory of one process.
//
// Each has an allowance that is known before any row is read. An unusual log needs more, and takes
// that from the [Reserve] of its context, or fails. Where the context has no
// reserve, only the limits on a log's size apply.
package memory
