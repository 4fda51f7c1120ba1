// Package vowpalwabbit reads Vowpal Wabbit's logs of decisions, whose format is called dsjson.
//
// They are JSON Lines. From each event it derives the columns reward, propensity, action and permitted, and it filters
// out the events from which Vowpal Wabbit would not learn.
package vowpalwabbit
