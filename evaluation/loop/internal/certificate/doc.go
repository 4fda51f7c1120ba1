// Package certificate decides whether logs can evaluate a plan, before anything is estimated. It reads
// no logged cost.
//
// [FromLogs] judges the sums of a log, and [FromStated] a number of samples from a stated plant. Both
// need a stable loop, a logger that dithers, actions within their limits and enough effective samples.
// How those are counted depends on the method's [Basis]: trajectory.go and stationary.go do it for
// importance weights, and features.go for regressions. A plan without a density is smoothed first
// (smoothing.go). [Advise] works out what would turn a refusal into a certificate.
package certificate
