// Package sums turns a log of decisions into [Totals]: all that the certificate and the estimators read,
// in memory that does not grow with the number of rows.
//
// [Sum] works in two stages. A scan checks each block's rows, weighs them and cuts them into episodes, and
// finds every fault. An adder, on another goroutine, adds whole episodes to the totals. The totals of a log's
// parts can be encoded, decoded and joined. A [Spec] is the part of a problem that decides them.
package sums
