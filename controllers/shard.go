package controllers

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Shard is the share of the PlanEvaluations that one operator answers. The zero Shard has all.
type Shard struct {
	// Name is empty for the main operator. That alone keeps the RolloutGates, and so sees
	// every evaluation, whoever answers it.
	Name string
	// An evaluation's labels must match Selector, unless that is nil, and none of Except.
	Selector labels.Selector
	Except   []labels.Selector
}

// Lease names what the shard's replicas compete for.
func (s Shard) Lease() string {
	if s.isMain() {
		return "plangate-operator"
	}
	return "plangate-shard-" + s.Name
}

func (s Shard) isMain() bool { return s.Name == "" }

func (s Shard) answers(evaluation client.Object) bool {
	matches := func(selector labels.Selector) bool { return selector.Matches(labels.Set(evaluation.GetLabels())) }
	return (s.Selector == nil || matches(s.Selector)) && !slices.ContainsFunc(s.Except, matches)
}
