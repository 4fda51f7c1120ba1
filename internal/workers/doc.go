// Package workers has the pods of an Indexed Job work an evaluation's tasks. It holds both ends.
//
// In the operator, a [Dispatcher] checks what the administrator allows (admit.go), creates a Job for
// each task (job.go), serves the task over TLS (endpoint.go), and says why a Job is stuck or has failed
// (diagnosis.go). In each of the Job's pods, [Pod] fetches the task, works its index, and submits the result.
package workers
