// Package cli is the plangate command. It parses flags, calls package assess or scaffold, and prints.
//
// cli.go lists the commands. Each has a file of its name, and its larger parts are in files with that prefix.
// The commands that need a cluster are in package plugin. The other files are shared:
//
//   - manifests.go reads what -f names, and changed.go chooses the evaluations to answer.
//   - assessing.go runs the commands that print a report for each evaluation, and table.go those that print one table.
//   - report*.go have the report's sections, and formats.go the values of --output.
//   - screen.go says what an output can show, and progress.go draws the bar of a long read.
//   - outcome.go turns a report into one of package exit's outcomes.
package cli
