// Package decision does off-policy evaluation of discrete decisions: it tells what a new router, recommender
// or agent (the plan) would earn, from the logs of the one in production (the logger, or behaviour policy).
//
// State a [Problem], and give it to [Evaluate] with a [Log], such as [Rows]. The [Result] has a [Certificate],
// which says whether the log can answer at all, an [Estimate] with intervals, checks of what those assume, and a verdict.
//
// The methods are forms of importance sampling: each row is weighed by the plan's probability of the logged
// action over the logger's. The log is read once, in memory that does not grow with its length. The
// certificate depends on the weights alone, never on a reward.
//
// Two things are only for large logs: a [BlockLog] is quicker to read, and a [Tally] sums a log in parts,
// on other machines or as it grows.
// docs/methods.md has the formulas.
package decision
