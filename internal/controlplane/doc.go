// Package controlplane runs a real Kubernetes API server on loopback, with plangate's
// CRDs and admission policy, for tests and the demo. It works from within a checkout.
package controlplane
