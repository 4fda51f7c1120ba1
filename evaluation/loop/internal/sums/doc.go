// Package sums reads a loop's log once, and keeps the sums that the fits and the checks need.
//
// [Open] reads the log's head into a [Source], which fixes the scales. A [Spec] says what to sum, and
// [Summarise] returns the [Summary]: tables of second moments for each of at most 80 groups of rows.
// tables.go lists the tables, and a [View] reads them as the matrix that one fit needs.
//
// A [Summariser] copies rows into chunks. Batches of them are summed on all cores and added to the
// [Totals] in order, so the result does not depend on the number of cores.
package sums
