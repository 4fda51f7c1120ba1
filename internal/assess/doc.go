// Package assess turns resources and logs into a PlanEvaluation's status.
//
// [Resolve] loads what an evaluation refers to, and makes a [Job] of it. The function assess, in
// assess.go, is then the whole of the work: it opens the log, has the plan's family read, certify,
// estimate and check, and decides. The CLI's evaluate and compare and the operator all call it,
// and a worker opens its log by the same function.
//
// All that differs between kinds of plan is behind the table in family.go. A family is one entry
// there, and the files that bear its name: loop*.go, decision*.go and autoscaler*.go. The other files are shared:
//
//   - job.go, store.go and source*.go lead from resources to a log's source. last.go, logger.go and
//     trained_until.go narrow it to the rows that count.
//   - pivot.go makes a long table wide, and drafting.go opens a log for drafting a plan.
//   - partitions.go hands a log to package partition, for the cache and the workers.
//   - decide.go, advice.go and report.go turn a family's result into a [Report].
//   - failure.go and withhold.go do that for an error, and conditions.go sets the conditions of both.
//   - follow.go has the rules for a log that is read again after each interval, and unchanged.go skips one that is as it was.
//   - compare.go ranks several plans on one log.
//   - verify*.go compare a live plan's rows with its baseline, through each family's *_verify.go.
//   - rollout.go adds what the gate knows. The other rollout_*.go say when the operator verifies or runs again, and what it keeps.
package assess
