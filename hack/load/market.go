package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/controlplane"
)

const (
	namespace = "default"
	// appliers is how many evaluations are on their way to the API server at once.
	appliers = 4
)

// A market is the market example, with many logs, workloads and plans.
type market struct {
	settings
	client  client.WithWatch
	applied int
}

func newMarket(ctx context.Context, plane *controlplane.ControlPlane, s settings) (*market, error) {
	config := rest.CopyConfig(plane.Config)
	config.QPS = -1
	c, err := client.NewWithWatch(config, client.Options{Scheme: plane.Client.Scheme()})
	if err != nil {
		return nil, err
	}
	example := filepath.Join(plane.Root, "examples", "market")
	apply := plane.Kubectl(ctx, "apply", "--filename", filepath.Join(example, "market.yaml"), "--filename=-")
	var workloads strings.Builder
	for i := range s.gates {
		fmt.Fprintf(&workloads, `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: pricer-%d}, spec: {selector: {matchLabels: {app: pricer}},
  template: {metadata: {labels: {app: pricer}, annotations: {%s: pricer-v1}}, spec: {containers: [{name: pricer, image: pricer}]}}}}
`, i, v1alpha1.PlanAnnotation)
	}
	apply.Stdin = strings.NewReader(workloads.String())
	if out, err := apply.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("apply the market: %w: %s", err, out)
	}
	log, err := os.ReadFile(filepath.Join(example, "logs.csv"))
	if err != nil {
		return nil, err
	}
	rows := strings.SplitAfter(strings.TrimSpace(string(log)), "\n")
	for i := range s.logs {
		// Each is a little shorter than the last, so that neighbours differ.
		content := strings.Join(rows[:len(rows)-i%100], "")
		if err := c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named("logs", i), Data: map[string]string{"logs.csv": content}}); err != nil {
			return nil, err
		}
	}
	return &market{settings: s, client: c}, nil
}

func named(prefix string, i int) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("%s-%d", prefix, i)}
}

// evaluate applies so many new plans and their evaluations, and times them until all are Ready.
func (m *market) evaluate(ctx context.Context, count int) (time.Duration, error) {
	first := m.applied
	m.applied += count
	batch := client.MatchingLabels{"batch": fmt.Sprint(first)}
	began := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1 + appliers)
	group.Go(func() error { return m.awaitReady(ctx, batch, count) })
	for i := range count {
		group.Go(func() error { return m.apply(ctx, first+i, batch) })
	}
	err := group.Wait()
	return time.Since(began), err
}

// apply creates the i-th plan, which is near the best one, and its evaluation.
func (m *market) apply(ctx context.Context, i int, labels map[string]string) error {
	plan := &v1alpha1.Plan{ObjectMeta: named("plan", i), Spec: v1alpha1.PlanSpec{
		Policy: &v1alpha1.Policy{Gain: v1alpha1.Matrix{{1.014 - 0.1*float64(i)/float64(m.evaluations+singles), 0.424}}},
	}}
	e := &v1alpha1.PlanEvaluation{ObjectMeta: plan.ObjectMeta, Spec: v1alpha1.PlanEvaluationSpec{
		PlantRef:  v1alpha1.Reference{Name: "market"},
		PlanRef:   v1alpha1.Reference{Name: plan.Name},
		LoggerRef: &v1alpha1.Reference{Name: "pricer-v1"},
		Cost:      &v1alpha1.Cost{Q: v1alpha1.Matrix{{2, 0}, {0, 1}}, R: v1alpha1.Matrix{{0.4}}},
		Logs:      &v1alpha1.Logs{ConfigMapRef: &v1alpha1.ConfigMapKeyRef{Name: named("logs", i%m.logs).Name}},
	}}
	e.Labels = labels
	if i%4 == 0 {
		e.Spec.RolloutRef = &v1alpha1.RolloutRef{Name: named("pricer", i/4%m.gates).Name}
	}
	if err := m.client.Create(ctx, plan); err != nil {
		return err
	}
	return m.client.Create(ctx, e)
}

func (m *market) awaitReady(ctx context.Context, batch client.MatchingLabels, count int) error {
	ready := map[string]bool{}
	// The API server ends a watch that falls behind. The next starts with what there is.
	for {
		changes, err := m.client.Watch(ctx, &v1alpha1.PlanEvaluationList{}, client.InNamespace(namespace), batch,
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		if err != nil {
			return fmt.Errorf("%d of %d are Ready: %w", len(ready), count, err)
		}
		for change := range changes.ResultChan() {
			e, ok := change.Object.(*v1alpha1.PlanEvaluation)
			if !ok {
				continue
			}
			if err := stall(e); err != nil {
				return err
			}
			if meta.IsStatusConditionTrue(e.Status.Conditions, v1alpha1.ConditionReady) {
				if ready[e.Name] = true; len(ready) == count {
					return nil // That ends ctx, and with it the watch.
				}
			}
		}
	}
}

func stall(e *v1alpha1.PlanEvaluation) error {
	if c := meta.FindStatusCondition(e.Status.Conditions, v1alpha1.ConditionStalled); c != nil && c.Status == metav1.ConditionTrue {
		return fmt.Errorf("%s is stalled: %s", e.Name, c.Message)
	}
	return nil
}
