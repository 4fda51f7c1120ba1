package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/controlplane"
)

// A growth is a long log that an operator follows.
type growth struct {
	client client.Client
	// metrics is the address of the operator's, and folder the log's.
	metrics, folder string
}

// measureGrowth times the first look at a long log, the looks after each 1 % is added, and another plan.
func measureGrowth(ctx context.Context, plane *controlplane.ControlPlane, s settings) error {
	g, log := growth{plane.Client, s.metrics, filepath.Join(s.volume, namespace, "log")}, newWideLog(s.format)
	if err := os.MkdirAll(g.folder, 0o700); err != nil {
		return err
	}
	plant := widePlant()
	if err := g.client.Create(ctx, plant); err != nil {
		return err
	}
	var first time.Duration
	for object, rows := range []int{s.rows, s.rows / 100, s.rows / 100, s.rows / 100} {
		name := fmt.Sprintf("%d.%s", object, s.format)
		if err := log.write(filepath.Join(s.volume, name), rows); err != nil {
			return err
		}
		took, err := g.time(ctx, 0, log.rows, func() error {
			if s.oneFile && object > 0 {
				return appendRows(filepath.Join(s.volume, name), filepath.Join(g.folder, "0.csv"))
			}
			if err := os.Rename(filepath.Join(s.volume, name), filepath.Join(g.folder, name)); err != nil || object > 0 {
				return err
			}
			return g.apply(ctx, plant, 0)
		})
		if err != nil {
			return err
		}
		if object == 0 {
			first = took
			fmt.Printf("first look at %d rows of %s: %.2f s\n", rows, s.format, took.Seconds())
		} else {
			fmt.Printf("look after %d more: %.3f s, or %.1f %% of the first\n", rows, took.Seconds(), 100*took.Seconds()/first.Seconds())
		}
	}
	took, err := g.time(ctx, 1, log.rows, func() error { return g.apply(ctx, plant, 1) })
	if err == nil {
		fmt.Printf("another plan on the same log: %.3f s\n", took.Seconds())
	}
	return err
}

// appendRows appends one CSV file to another, without its header.
func appendRows(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, rows, _ := bytes.Cut(text, []byte("\n"))
	_, err = file.Write(rows)
	return errors.Join(err, file.Close())
}

// apply creates the i-th plan and its evaluation.
func (g growth) apply(ctx context.Context, plant *v1alpha1.PlantModel, i int) error {
	plan := &v1alpha1.Plan{ObjectMeta: named("plan", i), Spec: v1alpha1.PlanSpec{
		Policy: &v1alpha1.Policy{Gain: diagonal(wideActions, wideStates, -0.3-0.05*float64(i))},
	}}
	if err := g.client.Create(ctx, plan); err != nil {
		return err
	}
	return g.client.Create(ctx, &v1alpha1.PlanEvaluation{ObjectMeta: named("plan", i), Spec: v1alpha1.PlanEvaluationSpec{
		PlantRef: v1alpha1.Reference{Name: plant.Name}, PlanRef: v1alpha1.Reference{Name: plan.Name},
		Cost: &v1alpha1.Cost{Q: diagonal(wideStates, wideStates, 1), R: diagonal(wideActions, wideActions, 0.1)},
		Logs: &v1alpha1.Logs{Path: "log", Randomised: true}, Interval: &metav1.Duration{Duration: 5 * time.Second},
	}})
}

// time is how long the operator says that it looked at logs, from a change until the i-th evaluation
// has a verdict on so many rows.
func (g growth) time(ctx context.Context, i, rows int, change func() error) (time.Duration, error) {
	var before float64
	err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (_ bool, err error) {
		before, err = g.looking(ctx)
		return err == nil, nil // The operator may not have started yet.
	})
	if err == nil {
		err = change()
	}
	if err != nil {
		return 0, err
	}
	if err := wait.PollUntilContextCancel(ctx, 200*time.Millisecond, false, func(ctx context.Context) (bool, error) {
		e := &v1alpha1.PlanEvaluation{ObjectMeta: named("plan", i)}
		if err := g.client.Get(ctx, client.ObjectKeyFromObject(e), e); err != nil {
			return false, err
		}
		return e.Status.Verdict == v1alpha1.VerdictFavourable && e.Status.Inputs.Logs.RowsRead == int64(rows), stall(e)
	}); err != nil {
		return 0, err
	}
	after, err := g.looking(ctx)
	return time.Duration((after - before) * float64(time.Second)), err
}

// looking is the seconds of all looks so far.
func (g growth) looking(ctx context.Context) (float64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+g.metrics+"/metrics", nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	seconds := 0.0
	for _, series := range families["plangate_run_duration_seconds"].GetMetric() {
		seconds += series.GetHistogram().GetSampleSum()
	}
	return seconds, err
}
