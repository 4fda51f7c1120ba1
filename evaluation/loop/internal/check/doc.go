// Package check tests the assumptions of an estimate that its certificate cannot see.
//
// A check that fails estimates again without its assumption, and [Run] widens the intervals to hold that
// answer too. [Logger] is apart from the others: it reports, and changes no interval.
//
// A new check is one file, with a method of subject, and one row of the table in check.go.
package check
