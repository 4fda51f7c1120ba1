package e2e

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli"
)

const (
	onClaim = "{path: parts}\n  workers: {count: 8, claimRef: {name: logs}}"
	claim   = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: logs, labels: {plangate.dev/workers: "true"}},
  spec: {accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}}}`
)

// A workerFixture is a cluster whose chart allows workers, with the Job controller at work.
type workerFixture struct {
	*scene
	// parts is one run of the market, longer than a log's head, as 16 files.
	parts []string
	// whole is what plangate evaluate makes of them.
	whole v1alpha1.PlanEvaluationStatus
}

// simulatedMarket is a log of the market under pricer-v1, in the shape that these flags of simulate give.
func simulatedMarket(t *testing.T, shape string) string {
	t.Helper()
	var log bytes.Buffer
	if code := cli.Run(t.Context(), strings.Fields("simulate -f ../../hack/market-plant.yaml -f ../../examples/market/market.yaml "+
		"--plant true-market --plan pricer-v1 --decimals 4 "+shape), cli.Streams{Out: &log, Err: &log}); code != 0 {
		t.Fatal(&log)
	}
	return log.String()
}

func newWorkerFixture(t *testing.T) *workerFixture {
	t.Helper()
	y := &workerFixture{scene: newScene(t, shared(t))}
	y.startControllers("job,garbagecollector")
	y.helm("upgrade", "plangate", y.chart, "--reuse-values", "--set=workers.enabled=true,workers.claims=true,workers.serviceAccounts=true,image.tag=under-test")
	t.Cleanup(func() {
		_, err := y.Helm(context.WithoutCancel(t.Context()), "--namespace=plangate-system", "rollback", "plangate")
		must(t, err)
	})
	y.parts = cut(simulatedMarket(t, "--rows 96000"), 6000)
	y.writeParts("parts", y.parts)
	y.whole = y.evaluate(y.example("market.yaml"), y.reading(better, onClaim))
	return y
}

// cut returns a CSV log as files of so many rows.
func cut(log string, size int) (parts []string) {
	lines := slices.Collect(strings.Lines(log))
	for rows := range slices.Chunk(lines[1:], size) {
		parts = append(parts, lines[0]+strings.Join(rows, ""))
	}
	return parts
}

func (s *scene) writeParts(folder string, parts []string) {
	must(s.t, os.Mkdir(filepath.Join(s.logsDir, s.namespace, folder), 0o700))
	for i, part := range parts {
		s.writeLog(fmt.Sprintf("%s/%02d.csv", folder, i), part)
	}
}

// tenant returns a namespace that admits only restricted pods, with the market and its claim.
func (y *workerFixture) tenant(t *testing.T, run func(*container) int) *kubelet {
	t.Helper()
	s := newScene(t, y.cluster)
	s.kubectl("label", "namespace", s.namespace, "pod-security.kubernetes.io/enforce=restricted")
	s.apply(s.example("market.yaml"), claim)
	s.writeParts("parts", y.parts)
	// The next operator must not take them up.
	t.Cleanup(func() {
		must(t, s.Client.DeleteAllOf(context.WithoutCancel(t.Context()), &v1alpha1.PlanEvaluation{}, client.InNamespace(s.namespace)))
	})
	return s.startKubelet(run)
}

// wantAlike waits for the verdict, and compares it with that of one process.
func (s *scene) wantAlike(name string, whole v1alpha1.PlanEvaluationStatus) {
	s.t.Helper()
	status := s.awaitEvaluation(name, "Ready=True Favourable")
	got, want := status.Difference, whole.Difference
	widths := (*got.Upper - *got.Lower) / (*want.Upper - *want.Lower)
	s.t.Logf("the difference is off by %.2g, and its interval %.6f times as wide", *got.Value-*want.Value, widths)
	if math.Abs(*got.Value-*want.Value) > 1e-9 || math.Abs(*status.Estimate.Value-*whole.Estimate.Value) > 1e-9 ||
		math.Abs(widths-1) > 0.1 || status.Inputs.Logs.RowsRead != whole.Inputs.Logs.RowsRead {
		s.t.Errorf("got %v in [%v, %v] from %d rows, want %v in [%v, %v]", *got.Value, *got.Lower, *got.Upper, status.Inputs.Logs.RowsRead, *want.Value, *want.Lower, *want.Upper)
	}
}

func (s *scene) awaitJobs(count int) []batchv1.Job {
	s.t.Helper()
	var jobs batchv1.JobList
	eventually(s.t, func() error {
		if err := s.Client.List(s.t.Context(), &jobs, client.InNamespace(s.namespace)); err != nil || len(jobs.Items) == count {
			return err
		}
		return fmt.Errorf("%d Jobs, want %d", len(jobs.Items), count)
	})
	return jobs.Items
}

// awaitSaying waits for a condition whose message has some words, and no verdict.
func (s *scene) awaitSaying(name, want, words string) {
	s.t.Helper()
	eventually(s.t, func() error {
		status := s.awaitEvaluation(name, want)
		if said := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionEvaluated).Message; status.Verdict != "" || !strings.Contains(said, words) {
			return fmt.Errorf("the verdict is %q and the message %q, want none and %q", status.Verdict, said, words)
		}
		return nil
	})
}

// awaitSuccesses waits until so many shards of the only Job have succeeded, and returns it.
func (s *scene) awaitSuccesses(count int32) (job batchv1.Job) {
	s.t.Helper()
	eventually(s.t, func() error {
		if job = s.awaitJobs(1)[0]; job.Status.Succeeded != count {
			return fmt.Errorf("the Job's status is %+v", job.Status)
		}
		return nil
	})
	return job
}

// holding runs pods, but those of shard 0 only once open is called.
func holding(run func(*container) int) (_ func(*container) int, open func()) {
	opened := make(chan struct{})
	return func(c *container) int {
		if c.survey {
			return c.run()
		}
		if c.shard == 0 {
			select {
			case <-opened:
			case <-c.ctx.Done():
			}
		}
		return run(c)
	}, sync.OnceFunc(func() { close(opened) })
}
