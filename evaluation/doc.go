// Package evaluation holds what every kind of evaluation shares: the stream of
// logged rows, the groups that rows are summed in, intervals, refusals and the
// verdict. The estimators are in its subpackages.
//
// Nothing here imports Kubernetes or does I/O.
package evaluation
