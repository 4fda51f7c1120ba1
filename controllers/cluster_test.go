package controllers_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/controllers"
	"github.com/plangate/plangate/internal/controlplane"
)

// cluster is shared by the tests, and has config/default installed. The first tenant starts it, so
// tests that have none need no API server, and -short runs those alone.
var cluster *controlplane.ControlPlane

func TestMain(m *testing.M) {
	log.SetLogger(zap.New()) // go test shows it only on a failure
	if m.Run(); cluster == nil {
		return
	}
	if err := cluster.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var startCluster = sync.OnceValue(func() (err error) {
	ctx := context.Background()
	if cluster, err = controlplane.Start(ctx); err != nil {
		return err
	}
	install := cluster.Kubectl(ctx, "apply", "--server-side", "--warnings-as-errors", "--kustomize", filepath.Join(cluster.Root, "config", "default"))
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("install config/default: %w: %s", err, output)
	}
	return nil
})

// A tenant is one test's namespace, and its folder of the log volume.
type tenant struct {
	*testing.T
	client.Client
	namespace, volume string
	shard             controllers.Shard // of the operators that it starts
}

func newTenant(t *testing.T) tenant {
	t.Helper()
	if testing.Short() {
		t.Skip("needs an API server")
	}
	if err := startCluster(); err != nil {
		t.Fatal(err)
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := cluster.Client.Create(t.Context(), namespace); err != nil {
		t.Fatal(err)
	}
	n := tenant{t, client.NewNamespacedClient(cluster.Client, namespace.Name), namespace.Name, t.TempDir(), controllers.Shard{}}
	// Every operator sees every namespace, so a test takes its evaluations with it.
	t.Cleanup(func() {
		n.must(n.DeleteAllOf(context.WithoutCancel(t.Context()), &v1alpha1.PlanEvaluation{}))
	})
	return n
}

func (n tenant) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

// startOperator runs an operator with its service account's rights alone, until
// stop is called or the test ends.
func (n tenant) startOperator() (stop func()) {
	n.Helper()
	account := rest.CopyConfig(cluster.Config)
	account.Impersonate.UserName = "system:serviceaccount:plangate-system:plangate-operator"
	ctx, cancel := context.WithCancel(n.Context())
	done := make(chan error, 1)
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			n.Error(err)
		}
	})
	n.Cleanup(stop)
	operator, err := controllers.NewOperator(ctx, account, manager.Options{
		Metrics:                       server.Options{BindAddress: "0"},
		Controller:                    config.Controller{SkipNameValidation: new(true)},
		LeaderElection:                true,
		LeaderElectionNamespace:       "plangate-system",
		LeaderElectionReleaseOnCancel: true,
	}, controllers.EvaluationOptions{LogsDir: n.volume, Shard: n.shard, Concurrency: 1, Timeout: time.Minute, Memory: 1 << 30, CacheSize: resource.MustParse("64Mi")})
	if err != nil {
		close(done)
		n.Fatal(err)
	}
	go func() { done <- operator.Start(ctx) }()
	return stop
}

func (n tenant) create(objects ...client.Object) {
	n.Helper()
	for _, object := range objects {
		n.must(n.Create(n.Context(), object))
	}
}

// edit changes the stored object.
func (n tenant) edit(object client.Object, change func()) {
	n.Helper()
	n.must(n.Get(n.Context(), client.ObjectKeyFromObject(object), object))
	patch := client.MergeFrom(object.DeepCopyObject().(client.Object))
	change()
	n.must(n.Patch(n.Context(), object, patch))
}

func (n tenant) writeLog(name, content string) {
	n.Helper()
	folder := filepath.Join(n.volume, n.namespace)
	n.must(os.MkdirAll(folder, 0o700))
	n.must(os.WriteFile(filepath.Join(folder, ".partial"), []byte(content), 0o600))
	n.must(os.Rename(filepath.Join(folder, ".partial"), filepath.Join(folder, name)))
}

// until calls read again and again until holds is true.
func (n tenant) until(what string, read func(context.Context) error, holds func() bool) {
	n.Helper()
	if err := wait.PollUntilContextTimeout(n.Context(), 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := read(ctx)
		return err == nil && holds(), client.IgnoreNotFound(err)
	}); err != nil {
		n.Fatalf("waiting for %s: %v", what, err)
	}
}

// await returns the evaluation once this condition is True for its generation,
// with this reason and a message that has these words.
func (n tenant) await(name, condition, reason, words string) *v1alpha1.PlanEvaluation {
	n.Helper()
	e := &v1alpha1.PlanEvaluation{}
	defer func() {
		if n.Failed() {
			n.Logf("last conditions: %+v", e.Status.Conditions)
		}
	}()
	n.until(condition+" "+reason, func(ctx context.Context) error {
		*e = v1alpha1.PlanEvaluation{}
		return n.Get(ctx, client.ObjectKey{Name: name}, e)
	}, func() bool {
		c := meta.FindStatusCondition(e.Status.Conditions, condition)
		return c != nil && c.Status == metav1.ConditionTrue && c.Reason == reason &&
			c.ObservedGeneration == e.Generation && strings.Contains(c.Message, words)
	})
	return e
}
