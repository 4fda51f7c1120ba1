// Package certificate judges whether a log can evaluate a plan, from the plan's weights alone. It is given
// no reward.
//
// There are two conditions. The logger must take the actions that the plan does, in every context ([Support]),
// and the weights must be worth enough effective samples at every step ([Samples]).
package certificate
