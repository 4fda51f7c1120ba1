// Package policy runs a feedback plan one step at a time, through its actuator. It needs only the standard library.
//
// Every plan is a [Law]: a [Controller] for each step, of which the last goes on. A [PID] is shorthand for one.
// A [Runner] keeps a law's memory, draws its dither, and passes each action through its [Actuator]. plangate's
// replays and simulations call the same code, so what was evaluated is what runs.
//
// A matrix is a slice of rows, and a matrix or a vector that is omitted is zero.
package policy
