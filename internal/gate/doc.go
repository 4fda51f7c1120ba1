// Package gate decides which changes of a workload's revision are admitted. It does no I/O: the
// controller stores the status that it returns, and the policies in config/admission look that up.
//
// [Kinds] lists the workloads that can be gated, [Read] finds one's revision, and [Workload.ReadStable] the one that a
// canary controller has promoted. [EvidenceOf] reduces an
// evaluation to what it says of one change. [Status] turns a workload and its evidence into the gate's
// history, passes and holds, and [Admit] reads from that status whether a change gets in.
// [Checkpoint] and [Resume] carry the history through a restore, and [InCharge] chooses among a workload's gates.
//
// The files are grouped by what they know:
//
//   - kinds.go, read.go and workload.go describe a workload. stable*.go and candidate.go add what a canary controller does to it.
//   - content*.go and catalog.go serve the kinds whose content is the plan. autoscaler.go and keda.go put an autoscaler in a Plan's form.
//   - evaluation.go and ruling.go turn evaluations into one answer for each change.
//   - gate.go builds the status. history.go, adoption.go, tenure.go and configmaps.go keep what has been live, and checkpoint.go saves it.
//   - admit.go and judge.go admit a change, and undo.go takes one back.
//   - plan_file.go and published.go give the plan.json of a revision.
//   - automatic.go has the gates that the operator makes, and coverage.go what the admission policies select.
package gate
