// Package replay values a plan by running it, step by step, on the disturbances that a log itself met.
//
// The plant is a regression of the next states on [Term]s: means of earlier rows over ever longer spans, so
// that a hundred steps of memory cost a dozen coefficients. [MemoryOf] finds each action's dead
// time. Whatever the plant leaves unexplained in a row is that row's disturbance. The logger replayed would give
// back its own log, so only the plan's departures from the log are simulated, and most noise cancels.
//
// [Sum] adds those terms up as columns of a derived log, so the usual fits and checks read them. A [Replay] then
// values the plan on any such fit, and gives its [Support], its [Trace] and the radius of its loop.
package replay
