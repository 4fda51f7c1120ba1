// Package controllers holds the reconcilers, and puts them together as the operator in [NewOperator].
//
// Each reconciler loads its inputs, calls a package that decides, and writes a status once. That of
// PlanEvaluations (planevaluation*.go) never waits: a runner (runner*.go) does the work in the background
// and queues the evaluation when it has news. That of RolloutGates (rolloutgate*.go) calls the package gate,
// publishes the admitted Plans, and keeps the automatic gates and the binding of the policy that fails closed.
package controllers
