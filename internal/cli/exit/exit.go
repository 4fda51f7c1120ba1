// Package exit has the ways in which a command ends, and their exit codes.
package exit

// An Outcome is how a command ended. Of several, the greatest stands.
type Outcome int

// The outcomes.
const (
	Passed Outcome = iota
	Held
	Infeasible
	Unfinished
	Failed
)

// Code returns the process's exit code.
func (o Outcome) Code() int {
	return [...]int{Passed: 0, Failed: 1, Held: 2, Infeasible: 3, Unfinished: 4}[o]
}
