// Package e2e tests the operator's binary, under the chart's account and arguments,
// against a real API server. The tests share a few control planes. Each test has its own
// namespace and operator, so a control plane serves one test at a time.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/plangate/plangate/internal/controlplane"
)

const (
	patience = time.Minute
	// sharedClusters is how many serve the tests that do not harm theirs. The tests mostly wait.
	sharedClusters = 3
)

var (
	// idle has the clusters that no test is using. Each starts when it is first needed.
	idle = make(chan func() (cluster, error), sharedClusters)
	// operatorBinary is built once.
	operatorBinary string
)

// A cluster is a control plane with the chart installed.
type cluster struct {
	*controlplane.ControlPlane
	operatorKubeconfig string
	chart              string // the package
}

func TestMain(m *testing.M) {
	if err := runSuite(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSuite(m *testing.M) error {
	log.SetLogger(zap.New(zap.WriteTo(io.Discard)))
	// The control plane has its own process group, so Ctrl-C would not reach it.
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	scratch, err := os.MkdirTemp("", "plangate-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	operatorBinary = filepath.Join(scratch, "plangate-operator")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", operatorBinary, "../../cmd/plangate-operator").CombinedOutput(); err != nil {
		return fmt.Errorf("build the operator: %w: %s", err, out)
	}
	started := make(chan cluster, sharedClusters)
	for range sharedClusters {
		idle <- sync.OnceValues(func() (cluster, error) {
			folder, err := os.MkdirTemp(scratch, "")
			if err != nil {
				return cluster{}, err
			}
			c, err := startCluster(ctx, folder)
			if err == nil {
				started <- c
			}
			return c, err
		})
	}
	// One more runs beside them, on a cluster of its own.
	if err := flag.Set("test.parallel", fmt.Sprint(sharedClusters+1)); err != nil {
		return err
	}
	finished := make(chan int)
	go func() { finished <- m.Run() }()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	errs := []error{ctx.Err()}
	for len(started) > 0 {
		errs = append(errs, (<-started).Stop())
	}
	return errors.Join(errs...)
}

// shared waits for a cluster that is the test's alone until it ends.
func shared(t *testing.T) cluster {
	t.Helper()
	start := <-idle
	t.Cleanup(func() { idle <- start })
	c, err := start()
	must(t, err)
	return c
}

// ownCluster returns one that the test may harm.
func ownCluster(t *testing.T, start func(context.Context, string) (cluster, error)) cluster {
	t.Helper()
	c, err := start(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, c.Stop()) })
	return c
}

// startCluster returns a control plane with the packaged chart installed.
func startCluster(ctx context.Context, scratch string) (cluster, error) {
	c, err := startEmptyCluster(ctx, scratch)
	if err != nil {
		return cluster{}, err
	}
	if err = c.installChart(ctx); err == nil {
		err = c.AwaitPolicy(ctx)
	}
	if err != nil {
		return cluster{}, errors.Join(err, c.Stop())
	}
	return c, nil
}

func startEmptyCluster(ctx context.Context, scratch string) (cluster, error) {
	plane, err := controlplane.StartEmpty(ctx)
	return cluster{plane, filepath.Join(scratch, "operator.kubeconfig"), filepath.Join(scratch, "plangate-1.0.0.tgz")}, err
}

func (c cluster) installChart(ctx context.Context) error {
	if _, err := c.Helm(ctx, "package", "../../charts/plangate", "--version=1.0.0", "--destination", filepath.Dir(c.chart)); err != nil {
		return err
	}
	if _, err := c.Helm(ctx, "install", "plangate", c.chart, "--namespace=plangate-system", "--create-namespace",
		"--set=logs.volume.persistentVolumeClaim.claimName=logs"); err != nil {
		return err
	}
	if out, err := c.Kubectl(ctx, "wait", "--for=condition=Established", "customresourcedefinitions", "--all").CombinedOutput(); err != nil {
		return fmt.Errorf("wait for the CRDs: %w: %s", err, out)
	}
	return c.writeOperatorKubeconfig(ctx)
}

// operatorPod returns the pod that the chart would run.
func (c cluster) operatorPod(ctx context.Context) (corev1.PodSpec, error) {
	var operator appsv1.Deployment
	err := c.Client.Get(ctx, client.ObjectKey{Namespace: "plangate-system", Name: "plangate-operator"}, &operator)
	return operator.Spec.Template.Spec, err
}

// writeOperatorKubeconfig writes a kubeconfig with a token of that pod's service account.
func (c cluster) writeOperatorKubeconfig(ctx context.Context) error {
	pod, err := c.operatorPod(ctx)
	if err != nil {
		return err
	}
	token, err := c.Kubectl(ctx, "create", "token", pod.ServiceAccountName, "--namespace=plangate-system").Output()
	if err != nil {
		return fmt.Errorf("create the operator's token: %w", err)
	}
	config, err := clientcmd.LoadFromFile(c.Kubeconfig)
	if err != nil {
		return err
	}
	current := config.Contexts[config.CurrentContext]
	current.Namespace = "plangate-system"
	config.AuthInfos[current.AuthInfo] = &clientcmdapi.AuthInfo{Token: strings.TrimSpace(string(token))}
	return clientcmd.WriteToFile(*config, c.operatorKubeconfig)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually fails the test unless check comes to return nil.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("after %s: %v", patience, err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
