// Package estimator estimates a plan's reward, and its difference from the baseline, from a log's totals.
//
// Every method is one formula, the model's value at the start plus the weighted residuals of the steps, and
// a [Form] says which variant. [Compare] takes intervals from the jackknife, and widens them for outcomes
// that the log may lack and for weight that was clipped or is missing. [Exact] is the interval for a growing log.
package estimator
