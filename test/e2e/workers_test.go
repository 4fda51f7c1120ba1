package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

func TestWorkers(t *testing.T) {
	t.Parallel()
	y := newWorkerFixture(t)
	startOperator := func(t *testing.T, args ...string) process {
		s := *y.scene
		s.t = t
		return s.startOperator(append(args, "--worker-host=127.0.0.1", "--max-concurrent-evaluations=1")...)
	}
	t.Run("one operator", func(t *testing.T) {
		operator := startOperator(t, allowLoopback)
		for name, test := range map[string]func(*testing.T){
			"eight shards give the result of one process":    y.testEightShards,
			"a shard that is killed or repeated counts once": y.testRetries,
			"a shard that always fails gives no verdict":     y.testFailure,
			"a Job holds no turn and goes with its spec":     func(t *testing.T) { y.testWaiting(t, operator) },
			"only what is labelled is given to pods":         y.testLabels,
			"a followed log has only its new object summed":  y.testFollowing,
			"what a server sent stays out of status":         y.testWithholding,
			"decisions are shared alike":                     y.testDecisions,
			"S3 is read with the tenant's identity":          y.testIdentity,
		} {
			t.Run(name, test)
		}
	})
	t.Run("an operator that restarts finishes with one Job", func(t *testing.T) {
		run, open := holding((*container).run)
		k, first := y.tenant(t, run), startOperator(t, "--leader-elect=false")
		k.apply(k.reading(better, onClaim))
		before := k.awaitSuccesses(7)
		first.kill()
		startOperator(t, "--leader-elect=false")
		eventually(t, func() error {
			if k.awaitSuccesses(7).UID == before.UID {
				return fmt.Errorf("Job %s is left", before.Name)
			}
			return nil
		})
		k.awaitSaying(better, "Reconciling=True AwaitingWorkers", "-sum-")
		open()
		k.wantAlike(better, y.whole)
		k.awaitJobs(0)
	})
	t.Run("pods dial only what the operator may", func(t *testing.T) {
		k, _ := y.tenant(t, (*container).run), startOperator(t)
		k.apply(k.reading(better, fmt.Sprintf("{url: %q}\n  workers: {count: 2}", unvisited(t))))
		k.awaitSaying(better, "Reconciling=True LogsUnavailable", "--allowed-networks")
	})
	t.Run("a pod that cannot start says why", func(t *testing.T) {
		k, _ := y.tenant(t, (*container).run), startOperator(t, "--worker-image=absent")
		k.apply(k.reading(better, onClaim))
		k.awaitSaying(better, "Reconciling=True WorkersUnavailable", "cannot start (ImagePullBackOff)")
	})
	t.Run("a Job past its deadline gives no verdict", func(t *testing.T) {
		run, _ := holding((*container).run)
		k, _ := y.tenant(t, run), startOperator(t, "--worker-timeout=1s")
		k.apply(k.reading(better, onClaim))
		k.awaitSaying(better, "Stalled=True WorkersFailed", "ran out of its 1s")
	})
}

// unvisited returns the URL of a server that no pod may ask.
func unvisited(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a pod reached the server") }))
	t.Cleanup(server.Close)
	return server.URL
}

func (y *workerFixture) testWithholding(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, y.parts[0]+"6000,hush,1,1,1\n") }))
	defer server.Close()
	k := y.tenant(t, (*container).run)
	k.apply(k.reading(better, fmt.Sprintf("{url: %q}\n  workers: {count: 2}", server.URL+"/log.csv")))
	k.awaitSaying(better, "Stalled=True InvalidInput", "(withheld)")
	if seen := k.kubectl("get", "planevaluations,events", "--output=yaml") + k.logs(); strings.Contains(seen, "hush") {
		t.Errorf("the cell is in:\n%s", seen)
	}
}

func (y *workerFixture) testEightShards(t *testing.T) {
	k := y.tenant(t, (*container).run)
	k.apply(k.reading(better, onClaim))
	k.wantAlike(better, y.whole)
	if ran := len(k.containers()); ran != 8 {
		t.Errorf("%d pods ran", ran)
	}
	k.awaitJobs(0)
	eventually(t, func() error {
		if left := k.kubectl("get", "pods,secrets", "--output=name"); left != "" {
			return fmt.Errorf("left behind: %s", left)
		}
		return nil
	})
}

func (y *workerFixture) testDecisions(t *testing.T) {
	k := y.tenant(t, (*container).run)
	k.writeParts("routed", cut(k.exampleOf("router", "logs.csv"), 1000))
	both := k.exampleOf("router", "better.yaml", "logs: {path: logs.csv,", "workers: {count: 8, claimRef: {name: logs}}\n  logs: {path: routed,", "rolloutRef", "#")
	quality := both[:strings.LastIndex(both, "---")]
	k.apply(quality)
	k.wantAlike("router-v2-quality", k.evaluate(quality))
	if ran := len(k.containers()); ran != 8 {
		t.Errorf("%d pods ran", ran)
	}
}

func (y *workerFixture) testRetries(t *testing.T) {
	run, open := holding(func(c *container) int {
		switch {
		case c.shard == 3 && c.attempt == 0:
			return exitCode(c.command(), func(cmd *exec.Cmd) error { return errors.Join(cmd.Start(), cmd.Process.Kill(), cmd.Wait()) })
		case c.shard == 5 && c.attempt == 0: // Its answer is accepted, but its node does not live to say so.
			return c.run() + 137
		case c.shard == 6:
			twin := make(chan int)
			go func() { twin <- c.run() }()
			return c.run() + <-twin
		}
		return c.run()
	})
	k := y.tenant(t, run)
	k.apply(k.reading(better, onClaim))
	k.awaitSuccesses(7)
	if ran := len(k.containers()); ran != 10 {
		t.Errorf("%d pods ran, want 8 and 2 again", ran)
	}
	k.awaitSaying(better, "Reconciling=True AwaitingWorkers", "Waiting for Job") // Though there have been nine answers.
	open()
	k.wantAlike(better, y.whole)
}

func (y *workerFixture) testFailure(t *testing.T) {
	k := y.tenant(t, func(c *container) int {
		if c.shard == 2 {
			c.args = append(c.args, "--pass=absent")
		}
		return c.run()
	})
	k.apply(k.reading(better, onClaim))
	k.awaitSaying(better, "Stalled=True WorkersFailed", "shard 2 failed with exit code 1")
	if tries := len(slices.DeleteFunc(k.containers(), func(c *container) bool { return c.shard != 2 })); tries != 3 {
		t.Errorf("the shard was tried %d times", tries)
	}
	k.awaitJobs(1) // It is kept to be looked at, until there is another.
	k.patch("planevaluation/"+better, `{"spec": {"workers": {"count": 2}}}`)
	k.wantAlike(better, y.whole)
	k.awaitJobs(0)
}

func (y *workerFixture) testWaiting(t *testing.T, operator process) {
	run, _ := holding((*container).run)
	k := y.tenant(t, run)
	k.apply(k.reading(better, strings.Replace(onClaim, "count: 8", "count: 2", 1)))
	job := k.awaitSuccesses(1)
	k.awaitSaying(better, "Reconciling=True AwaitingWorkers", "Waiting for Job "+job.Name)

	k.kubectl("create", "configmap", "logs", "--from-file="+filepath.Join(k.logsDir, k.namespace, "logs.csv"))
	k.apply(k.reading("small", "{configMapRef: {name: logs}}"))
	k.awaitEvaluation("small", "Ready=True Favourable")

	var pass corev1.Secret
	must(t, k.get(job.Name, &pass))
	if seen := k.kubectl("get", "planevaluations,jobs,pods,events", "--output=yaml") + operator.log(t) + k.logs(); strings.Contains(seen, string(pass.Data["token"])) {
		t.Error("the token is to be seen outside its Secret")
	}

	k.patch("planevaluation/"+better, `{"spec": {"workers": {"count": 3}}}`)
	if next := k.awaitSuccesses(2); *next.Spec.Completions != 3 {
		t.Errorf("the Job has %d shards", *next.Spec.Completions)
	}
	k.kubectl("delete", "planevaluation", better, "--cascade=orphan")
	k.awaitJobs(0)
}

func (y *workerFixture) testLabels(t *testing.T) {
	k := y.tenant(t, (*container).run)
	k.kubectl("label", "persistentvolumeclaim/logs", v1alpha1.WorkersLabel+"-")
	url := unvisited(t)
	k.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: admin}}", "{apiVersion: v1, kind: Secret, metadata: {name: private}}",
		secret("store", fmt.Sprintf("AWS_ENDPOINT_URL: %q", url)),
		k.reading("claim", onClaim),
		k.reading("account", "{url: s3://logs/, secretRef: {name: store}}\n  workers: {count: 2, serviceAccountRef: {name: admin}}"),
		k.reading("secret", "{url: '"+url+"', secretRef: {name: private}}\n  workers: {count: 2}"),
		k.reading("greedy", "{path: parts}\n  workers: {count: 2, claimRef: {name: logs}, resources: {memory: 1000Gi}}"))
	k.awaitSaying("claim", "Reconciling=True WorkersUnavailable", "cannot find PersistentVolumeClaim logs")
	k.awaitSaying("account", "Reconciling=True WorkersUnavailable", "cannot find ServiceAccount admin")
	k.awaitSaying("secret", "Reconciling=True WorkersUnavailable", "cannot find Secret private")
	k.awaitSaying("greedy", "Stalled=True WorkersNotAllowed", "--worker-max-memory")
	k.awaitJobs(0)
	k.kubectl("label", "persistentvolumeclaim/logs", v1alpha1.WorkersLabel+"=true")
	k.wantAlike("claim", y.whole)
}

func (y *workerFixture) testFollowing(t *testing.T) {
	k := y.tenant(t, (*container).run)
	last := filepath.Join(k.logsDir, k.namespace, "parts", "15.csv")
	must(t, os.Rename(last, filepath.Join(k.dir, "later")))
	k.apply(k.reading(better, onClaim+"\n  interval: 1s"))
	k.awaitEvaluation(better, "Ready=True Favourable")
	must(t, os.Rename(filepath.Join(k.dir, "later"), last))
	eventually(t, func() error {
		var e v1alpha1.PlanEvaluation
		if must(t, k.get(better, &e)); e.Status.Verdict == "" {
			t.Fatalf("the verdict went while a Job ran: %+v", e.Status.Conditions)
		}
		if rows := e.Status.Inputs.Logs.RowsRead; rows != y.whole.Inputs.Logs.RowsRead {
			return fmt.Errorf("%d rows are read", rows)
		}
		return nil
	})
	if ran := len(k.containers()); ran != 9 {
		t.Errorf("%d pods summed, want 8 and then 1", ran)
	}
}

func TestWorkersAreOffUntilTheyAreEnabled(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	s.apply(s.example("market.yaml"), claim, s.reading(better, onClaim))
	s.awaitSaying(better, "Stalled=True WorkersNotAllowed", "the chart value workers.enabled")
	for _, resource := range []string{"jobs", "secrets"} {
		if _, err := s.try(nil, "auth", "can-i", "create", resource, "--as=system:serviceaccount:plangate-system:plangate-operator"); err == nil {
			t.Errorf("the operator may create %s", resource)
		}
	}
	s.kubectl("delete", "planevaluation", better)
}
