// Package manifest reads the resources that kubectl would take, and admits them as
// the API server would: with the CRDs' own defaults and validation.
package manifest
