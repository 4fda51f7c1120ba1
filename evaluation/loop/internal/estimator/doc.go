// Package estimator estimates a certified plan's cost and its difference from the baseline.
//
// FQE and Model are each a [Regression] on the log's sums, with intervals from the jackknife. PDIS, MIS
// and DR are importance sampling, and scan the log again to weigh its rows.
//
// A new estimator is one function and one row of the table in estimator.go, which names the basis that
// it is certified on.
package estimator
