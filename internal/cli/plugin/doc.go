// Package plugin has the commands that talk to a cluster: status, wait and override. They read gates and
// evaluations with the user's own rights, and leave every judgement to the package gate.
package plugin
