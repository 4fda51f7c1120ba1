package e2e

import (
	"strings"
	"testing"
)

func TestTheRouterIsGatedOnQualityWithAGuardrailOnLatency(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	file := func(name string, replacements ...string) string {
		return s.exampleOf("router", name, replacements...)
	}
	router := func(revision string) string { return file("deployment.yaml", "router-v1", revision) }
	s.writeLog("logs.csv", file("logs.csv"))
	s.startOperator()
	s.apply(router("router-v1"), file("gate.yaml"))
	s.awaitRefusalOf(router("router-v2"), "no evaluation has passed it")

	s.apply(file("slow.yaml"))
	s.awaitEvaluation("router-large-quality", "Ready=True Favourable")
	s.awaitEvaluation("router-large-latency", "Stalled=True Unfavourable")
	s.awaitRefusalOf(router("router-large"), `router-large-latency is Unfavourable: "latency_ms" (goal: Minimize) changes by +`)

	// For a decision plan, loggerRef needs no Plan.
	documents := strings.Split(file("better.yaml", "  rolloutRef: {name: router, from: router-v1,", "  loggerRef: {name: router-v1}\n  rolloutRef: {name: router,"), "---\n")
	s.apply(documents[:2]...)
	s.awaitRefusalOf(router("router-v2"), `also requires one with criterion "latency"`)
	s.apply(documents[2])
	eventually(t, func() error { return s.tryApply(router("router-v2")) })
	s.awaitEvaluation("router-v2-quality", "Ready=True RolledOut")
}
