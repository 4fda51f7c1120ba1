package controllers

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/objects"
)

// roomForOne is memory in which one evaluation of the tank runs at a time.
const roomForOne = 160 << 20

// A tricklingStore's log is one stamped object that sends a byte every so often, and never ends.
type tricklingStore struct {
	assess.Manifests
	pause time.Duration
}

func (s tricklingStore) Path(path string) objects.Source {
	return objects.Of(path, objects.Object{Name: path, Size: -1, Version: "1", Open: func(ctx context.Context) (io.ReadCloser, error) {
		return io.NopCloser(trickle{ctx, s.pause}), nil
	}})
}

type trickle struct {
	ctx   context.Context
	pause time.Duration
}

func (r trickle) Read(p []byte) (int, error) {
	if !sleep(r.ctx, r.pause) {
		return 0, r.ctx.Err()
	}
	return copy(p, "x"), nil
}

func soundStore() textStore {
	store := textStore{tank(), new(atomic.Pointer[string])}
	store.text.Store(new(assesstest.Log(3000)))
	return store
}

// An asker asks one runner about one evaluation, which the first question starts.
type asker func() *metav1.Condition

func submit(t *testing.T, r *runner, store assess.Store, namespace, name string, interval *metav1.Duration) asker {
	t.Helper()
	ask := func() *metav1.Condition {
		synctest.Wait()
		return askAbout(t, r, store, types.NamespacedName{Namespace: namespace, Name: name}, 1, interval)
	}
	ask()
	return ask
}

func (ask asker) want(t *testing.T, reason, words string) {
	t.Helper()
	if got := ask(); got.Reason != reason || !strings.Contains(got.Message, words) {
		t.Errorf("%s: %s; want %s with %q", got.Reason, got.Message, reason, words)
	}
}

func TestDownloadsThatTrickleLeaveTheProcessorsToOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, slow := runnerWith(t, 1<<30), tricklingStore{tank(), 10 * time.Millisecond}
		submit(t, r, slow, "a", "slow", nil)
		submit(t, r, slow, "b", "slow", nil)
		time.Sleep(time.Second / 2) // Too soon for either to be preempted.
		submit(t, r, soundStore(), "c", "small", nil).want(t, "Favourable", "")
	})
}

func TestAQueuedRunSaysWhatForAndItsDeadlineWaits(t *testing.T) {
	for words, bytes := range map[string]int{"queued for memory": roomForOne, "queued for the scan of its log": 1 << 30} {
		synctest.Test(t, func(t *testing.T) {
			r, slow := runnerWith(t, bytes), tricklingStore{tank(), time.Minute}
			first, second := submit(t, r, slow, "a", "first", nil), submit(t, r, slow, "a", "second", nil)
			time.Sleep(time.Second)
			second.want(t, "Evaluating", "")
			time.Sleep(time.Hour - 2*time.Second)
			first.want(t, "Evaluating", "")
			second.want(t, "Queued", words)
			time.Sleep(time.Hour)
			first.want(t, "DeadlineExceeded", "")
			second.want(t, "Evaluating", "")
			time.Sleep(2 * time.Second)
			second.want(t, "DeadlineExceeded", "")
		})
	}
}

func TestAFollowedLogKeepsItsVerdictWhileItIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, store := runnerWith(t, roomForOne), soundStore()
		followed := submit(t, r, store, "a", "followed", &metav1.Duration{Duration: time.Minute})
		submit(t, r, tricklingStore{tank(), time.Minute}, "b", "slow", nil)
		store.text.Store(new(""))
		time.Sleep(time.Hour - time.Second)
		followed.want(t, "Favourable", "")
		time.Sleep(time.Minute)
		followed.want(t, "LogsRewritten", "")
	})
}

func TestWhatCanNeverFitIsRefusedUnread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, store := runnerWith(t, 32<<20), slowStore{Manifests: tank(), opened: make(chan context.Context, 1)}
		submit(t, r, store, "", "large", nil).want(t, "InsufficientMemory", "resources.limits.memory")
		if status := r.runs[types.NamespacedName{Name: "large"}].latest; !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled) || len(store.opened) > 0 {
			t.Errorf("conditions %+v, and %d openings", status.Conditions, len(store.opened))
		}
	})
}

// A borrowingStore's log takes some of the reserve as it opens.
type borrowingStore struct {
	assess.Manifests
	bytes int
}

func (s borrowingStore) Path(path string) objects.Source {
	return objects.Single(path, func(ctx context.Context) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(assesstest.Log(3000))), memory.Allowance{}.Item(ctx).Resize(s.bytes)
	})
}

func TestARunThatFindsTheReserveLentIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := runnerWith(t, 1<<30)
		other, end := context.WithCancel(t.Context())
		defer end()
		if err := (memory.Allowance{}).Item(memory.WithReserve(other, r.budget.reserve)).Resize(1 << 30 / reserveShare); err != nil {
			t.Fatal(err)
		}
		borrower := submit(t, r, borrowingStore{tank(), 1 << 20}, "a", "borrower", nil)
		time.Sleep(5 * time.Second)
		borrower.want(t, "Queued", "queued for memory")
		end()
		time.Sleep(longestRetry)
		borrower.want(t, "Favourable", "")
	})
}
