// Package decision evaluates a plan of discrete decisions, such as a router, a recommender
// or an agent, from the logs of another.
//
// Each logged row is weighed by the plan's probability of the logged action over the
// logger's. [Evaluate] reads the log once, in memory that does not grow with it beyond its
// longest episode. The certificate depends on the weights alone, never on a reward.
//
// A log can also be summed in parts, on other machines or as it grows: see [Tally].
// docs/methods.md has the formulas.
package decision
