// Package crd embeds the CustomResourceDefinitions, so that the CLI can apply
// the same defaults and validation as the API server.
package crd

import "embed"

// Files holds one YAML file for each kind.
//
//go:embed plangate.dev_*.yaml
var Files embed.FS
