// Package contexts finds the context of each row of a log, and the probability that a plan's [Table] gives
// to the row's action there.
//
// An [Index] holds the contexts that one plan has met. A [Context] has an [ActionSet] for each list of
// permitted actions, and each of those sums the [Coverage] of its rows, which the certificate reads.
package contexts
