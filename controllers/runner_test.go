package controllers

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/logs"
)

// A slowStore's logs do not open until the reader gives up, or never exist.
type slowStore struct {
	assess.Manifests
	missing bool
	opened  chan context.Context
}

func (s slowStore) Path(path string) logs.Source {
	return logs.Single(path, func(ctx context.Context) (io.ReadCloser, error) {
		s.opened <- ctx
		if s.missing {
			return nil, fs.ErrNotExist
		}
		<-ctx.Done()
		return nil, ctx.Err()
	})
}

// startRunner returns a runner with one turn and a deadline of an hour. Its ask
// function returns the reason of an evaluation's status, once all work is blocked.
func startRunner(t *testing.T, missing bool) (r *runner, opened chan context.Context, ask func(name string, generation int64) string) {
	t.Helper()
	store := slowStore{missing: missing, opened: make(chan context.Context, 100), Manifests: tank()}
	r, ask = runOn(t, store, nil)
	return r, store.opened, ask
}

func tank() assess.Manifests {
	return assess.Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
		Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": assesstest.Better()},
	}
}

func runOn(t *testing.T, store assess.Store, interval *metav1.Duration) (r *runner, ask func(name string, generation int64) string) {
	t.Helper()
	e := assesstest.Evaluation()
	e.Spec.Logs, e.Spec.Interval = &v1alpha1.Logs{Path: "log.csv"}, interval
	job, err := assess.Resolve(t.Context(), store, e)
	if err != nil {
		t.Fatal(err)
	}
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	t.Cleanup(queue.ShutDown)
	r = newRunner(1, time.Hour)
	if err := r.Start(t.Context(), queue); err != nil {
		t.Fatal(err)
	}
	return r, func(name string, generation int64) string {
		status := r.status(types.NamespacedName{Name: name}, question{generation: generation}, job)
		synctest.Wait()
		return meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).Reason
	}
}

func TestARunEndsWhenItsQuestionChangesOrGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, opened, ask := startRunner(t, false)
		ask("a", 1)
		first := <-opened
		if ask("a", 1); first.Err() != nil || len(opened) > 0 {
			t.Fatal("the same question started again")
		}
		ask("a", 2)
		second := <-opened
		if reason := ask("a", 2); first.Err() == nil || second.Err() != nil || reason != "Evaluating" {
			t.Fatalf("first run: %v; second: %v, %s", first.Err(), second.Err(), reason)
		}
		if r.stop(types.NamespacedName{Name: "a"}); second.Err() == nil || len(r.runs) > 0 {
			t.Error("the run outlives its evaluation")
		}
	})
}

func TestRunsTakeTurnsAndTheDeadlineStartsWithTheTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, opened, ask := startRunner(t, false)
		ask("a", 1)
		if ask("b", 1); len(opened) != 1 {
			t.Fatalf("%d runs at once", len(opened))
		}
		time.Sleep(90 * time.Minute)
		got := []string{ask("a", 1), ask("b", 1)}
		if want := []string{"DeadlineExceeded", "Evaluating"}; !slices.Equal(got, want) || len(opened) != 2 {
			t.Errorf("reasons %v after %d runs, want %v after 2", got, len(opened), want)
		}
	})
}

func TestMissingLogsAreTriedEverLessOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, opened, ask := startRunner(t, true)
		ask("a", 1)
		time.Sleep(5 * time.Minute)
		// At 0, 0.5, 1.5, 3.5, 7.5, 15.5, 31.5 and 63.5 s, then once a minute.
		if reason := ask("a", 1); reason != "LogsUnavailable" || len(opened) != 11 {
			t.Errorf("%s after %d tries, want LogsUnavailable after 11", reason, len(opened))
		}
	})
}

// A textStore's log is whatever was last stored.
type textStore struct {
	assess.Manifests
	text *atomic.Pointer[string]
}

func (s textStore) Path(path string) logs.Source {
	return logs.Single(path, func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(*s.text.Load())), nil
	})
}

func TestAWriterCaughtMidwayIsNotTakenForARewrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := textStore{tank(), new(atomic.Pointer[string])}
		store.text.Store(new(assesstest.Log(3000)))
		_, ask := runOn(t, store, &metav1.Duration{Duration: time.Minute})
		ask("a", 1)
		for _, step := range []struct {
			log   string
			lasts time.Duration
			want  string
		}{
			{"", time.Minute + firstRetry/2, "Favourable"},
			{assesstest.Log(3100), time.Minute / 2, "Favourable"},
			{assesstest.Log(3000), time.Minute, "LogsRewritten"},
		} {
			store.text.Store(&step.log)
			time.Sleep(step.lasts)
			if got := ask("a", 1); got != step.want {
				t.Errorf("with %d bytes: %s, want %s", len(step.log), got, step.want)
			}
		}
	})
}
