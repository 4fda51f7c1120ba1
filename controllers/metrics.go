package controllers

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/plangate/plangate/internal/metrics"
)

// exportMetrics fills the registry, which may be nil, once this replica leads.
func exportMetrics(mgr manager.Manager, registry prometheus.Registerer, shard Shard, r *runner) error {
	if registry == nil {
		return nil
	}
	return mgr.Add(manager.RunnableFunc(func(context.Context) error {
		registry.MustRegister(append(r.counts.Collectors(), metrics.Collector{
			Objects: mgr.GetCache(), Main: shard.isMain(), Answers: shard.answers, LastSuccess: r.lastSuccess,
		})...)
		return nil
	}))
}

// lastSuccess is when the evaluation's present run last gave a verdict, or zero.
func (r *runner) lastSuccess(key client.ObjectKey) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current := r.runs[key]; current != nil {
		return current.succeeded
	}
	return time.Time{}
}
