package workers

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/tasks"
)

var (
	modest = Options{Image: "image", Timeout: time.Hour, MaxCPU: resource.MustParse("500m"), MaxMemory: resource.MustParse("1Gi")}
	named  = &v1alpha1.Reference{Name: "some"}
)

func evaluation(workers v1alpha1.Workers, from v1alpha1.Logs) *v1alpha1.PlanEvaluation {
	return &v1alpha1.PlanEvaluation{ObjectMeta: metav1.ObjectMeta{Name: "trial"}, Spec: v1alpha1.PlanEvaluationSpec{Workers: &workers, Logs: &from}}
}

func wantWords(t *testing.T, err error, reason string, words ...string) {
	t.Helper()
	got, _ := errors.AsType[*assess.WorkersError](err)
	if got == nil || got.Reason != reason || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(got.Problem+" "+got.Remedy, w) }) {
		t.Errorf("got %#v, want %s with %q", err, reason, words)
	}
}

func TestOnlyWhatTheAdministratorAllowsIsRun(t *testing.T) {
	s3 := v1alpha1.Logs{URL: "s3://logs/"}
	for words, e := range map[string]*v1alpha1.PlanEvaluation{
		"--worker-claims":           evaluation(v1alpha1.Workers{ClaimRef: named}, v1alpha1.Logs{Path: "logs"}),
		"--worker-service-accounts": evaluation(v1alpha1.Workers{ServiceAccountRef: named}, s3),
		"spec.workers.claimRef":     evaluation(v1alpha1.Workers{}, v1alpha1.Logs{Path: "logs"}),
		"is 1, and the limit is 5":  evaluation(v1alpha1.Workers{Resources: v1alpha1.WorkerResources{CPU: new(resource.MustParse("1"))}}, s3),
		"--worker-max-memory":       evaluation(v1alpha1.Workers{Resources: v1alpha1.WorkerResources{Memory: new(resource.MustParse("1025Mi"))}}, s3),
	} {
		wantWords(t, modest.allow(e.Spec), v1alpha1.ReasonWorkersNotAllowed, words)
	}
	plain := evaluation(v1alpha1.Workers{}, s3).Spec
	wantWords(t, Options{}.allow(plain), v1alpha1.ReasonWorkersNotAllowed, "--worker-image", "workers.enabled")
	if err := modest.allow(plain); err != nil {
		t.Error(err)
	}
}

func TestAPodIsGivenNothingThatWasNotAskedFor(t *testing.T) {
	e := evaluation(v1alpha1.Workers{}, v1alpha1.Logs{URL: "s3://logs/$(HOME)"})
	e.Name = strings.Repeat("long.", 50) + "x"
	job := modest.job(e, tasks.Task{Count: tasks.MaxCount, Listing: true}, "https://operator")
	pod := job.Spec.Template.Spec
	if faults := validation.IsDNS1123Label(job.Name + "-63"); len(faults) > 0 {
		t.Error(faults)
	}
	if *pod.AutomountServiceAccountToken || pod.ServiceAccountName != "" || len(pod.Volumes) != 2 || pod.Volumes[1].Secret.SecretName != job.Name {
		t.Errorf("the pod is %+v", pod)
	}
	worker := pod.Containers[0]
	if want := []string{Command, "--operator=https://operator", "--pass=/plangate/pass"}; !slices.Equal(worker.Args, want) {
		t.Errorf("the arguments are %q", worker.Args)
	}
	if limits := worker.Resources.Limits; limits.Cpu().String() != "500m" || limits.Memory().String() != "512Mi" {
		t.Errorf("the limits are %v", limits)
	}
}

func podIn(phase corev1.PodPhase, state corev1.ContainerState) corev1.Pod {
	return corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "pod", CreationTimestamp: metav1.Unix(0, 0), Annotations: map[string]string{batchv1.JobCompletionIndexAnnotation: "1"}},
		Status:     corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: container, State: state}}},
	}
}

func jobOfTwo(conditions ...batchv1.JobCondition) *batchv1.Job {
	job := modest.job(evaluation(v1alpha1.Workers{}, v1alpha1.Logs{}), tasks.Task{Count: 2}, "")
	job.CreationTimestamp, job.Status.Conditions = metav1.Unix(0, 0), conditions
	return job
}

func TestAJobThatCannotStartSaysWhy(t *testing.T) {
	job, soon, late := jobOfTwo(), time.Unix(5, 0), time.Unix(300, 0)
	creating := []corev1.Pod{podIn(corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}})}
	unplaced := podIn(corev1.PodPending, corev1.ContainerState{})
	unplaced.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}}

	wantWords(t, waitingFor(job, nil, soon), v1alpha1.ReasonAwaitingWorkers, job.Name)
	wantWords(t, waitingFor(job, nil, late), v1alpha1.ReasonWorkersUnavailable, "has no pods", "quotas")
	wantWords(t, waitingFor(job, creating, soon), v1alpha1.ReasonAwaitingWorkers)
	wantWords(t, waitingFor(job, creating, late), v1alpha1.ReasonWorkersUnavailable, "volumes can be mounted")
	wantWords(t, waitingFor(job, []corev1.Pod{podIn(corev1.PodRunning, corev1.ContainerState{})}, late), v1alpha1.ReasonAwaitingWorkers)
	stuck := waitingFor(job, []corev1.Pod{unplaced}, soon)
	wantWords(t, stuck, v1alpha1.ReasonWorkersUnavailable, "Unschedulable", "spec.workers.resources")

	job = jobOfTwo(batchv1.JobCondition{Type: batchv1.JobFailed, Status: corev1.ConditionTrue, Reason: batchv1.JobReasonDeadlineExceeded})
	none := func(int) bool { return false }
	wantWords(t, outcome(job, nil, none, stuck), v1alpha1.ReasonWorkersFailed, "ran out of its 1h", "Unschedulable")
	wantWords(t, outcome(job, nil, none, awaiting(job)), v1alpha1.ReasonWorkersFailed, "--worker-timeout")
}

func TestAJobThatEndsWithoutAnAnswerSaysWhy(t *testing.T) {
	job, first := jobOfTwo(batchv1.JobCondition{Type: batchv1.JobFailureTarget, Status: corev1.ConditionTrue}), func(index int) bool { return index == 0 }
	for words, end := range map[string]corev1.ContainerStateTerminated{
		"resources.memory": {ExitCode: 137, Reason: "OOMKilled"},
		"--worker-image":   {ExitCode: exitOtherVersion},
		"network policies": {ExitCode: exitUnreachable},
		"exit code 2":      {ExitCode: 2, Message: "private words"},
	} {
		got := outcome(job, []corev1.Pod{podIn(corev1.PodFailed, corev1.ContainerState{Terminated: &end})}, first, awaiting(job))
		if wantWords(t, got, v1alpha1.ReasonWorkersFailed, "1 of 2 shards", "shard 1 ", words); strings.Contains(got.Problem+got.Remedy, "private") {
			t.Errorf("the pod's words are repeated: %+v", got)
		}
	}
	// Success by Kubernetes' count is no answer, and failure by it loses none.
	complete := jobOfTwo(batchv1.JobCondition{Type: batchv1.JobComplete, Status: corev1.ConditionTrue})
	wantWords(t, outcome(complete, nil, first, awaiting(job)), v1alpha1.ReasonWorkersFailed, "1 of 2 shards")
	if got := outcome(job, nil, func(int) bool { return true }, awaiting(job)); got != nil {
		t.Error(got)
	}
}

func TestNoPathLeadsOutOfTheClaim(t *testing.T) {
	dir := t.TempDir()
	claim, outside := filepath.Join(dir, "claim"), filepath.Join(dir, "token")
	if err := errors.Join(os.Mkdir(claim, 0o700), os.WriteFile(outside, nil, 0o600), os.WriteFile(claim+"/log.csv", nil, 0o600),
		os.Symlink("../token", claim+"/link"), os.Symlink(dir, claim+"/up")); err != nil {
		t.Fatal(err)
	}
	for path, within := range map[string]bool{"log.csv": true, "../token": false, outside: false, "link": false, "up/token": false} {
		if _, err := (podSite{claim: claim}).Path(path).List(t.Context()); (err == nil) != within {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if _, err := (podSite{}).Path("workers_test.go").List(t.Context()); err == nil {
		t.Error("a pod without a claim reads its own files")
	}
}

func TestAPodThatGetsAnotherVersionsOrderSaysSoByItsExitCode(t *testing.T) {
	d := Dispatcher{Options: Options{BindAddress: "127.0.0.1:0", Host: "127.0.0.1"}}
	server, listener, err := d.Listen(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, `{"format":1,"plangate":"0.0.1"}`)
	})
	go server.Serve(listener) //nolint:errcheck // It ends with Close.
	defer server.Close()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, keyCertificate), d.certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(tasks.IndexVariable, "0")
	if code := Pod(t.Context(), []string{"--operator=" + d.url, "--pass=" + dir}, io.Discard); code != exitOtherVersion {
		t.Errorf("got exit code %d", code)
	}

	stranger := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was sent the token") }))
	defer stranger.Close()
	round, err := remote(stranger.URL, map[string][]byte{keyCertificate: d.certificate})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := round.Task(t.Context()); !errors.Is(err, tasks.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}
