package workers

// Command is the operator's first argument in a worker's pod.
const Command = "work"

// A pod's exit code is all that the operator hears of its failure. Go itself uses 2.
const (
	exitFailed       = 1
	exitOtherVersion = 3
	exitUnreachable  = 4
	exitNotKept      = 5
)
