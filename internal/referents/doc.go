// Package referents loads the objects that a PlanEvaluation refers to. An evaluation, its gate and the
// kubectl plugin all load them here, so they agree on what a verdict was reached for.
package referents
