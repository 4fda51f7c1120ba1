// Package scaffold writes the resources that plangate init prints: a starting plan and its
// evaluation, drafted from a log.
//
// [Resources] reads the log, drafts for a control loop (loop.go) or for decisions (decision.go),
// fills in resources.yaml.tmpl, and checks the text as the API server would.
package scaffold
