// Package cli is the plangate command. It parses flags, calls package assess or scaffold, and prints.
//
// Each command has a file of its name. The commands that print a report for each evaluation share
// assessing.go, and those that print one table share table.go. The report's sections are in report*.go, and the
// values of --output in formats.go. The commands that need a cluster are in package plugin.
package cli
