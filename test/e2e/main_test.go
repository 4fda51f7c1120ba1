// Package e2e tests the operator's binary, under its own RBAC, against a real API
// server. The tests share one control plane. Each has its own namespace and operator,
// so they run one after another.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/plangate/plangate/internal/controlplane"
)

const patience = time.Minute

var (
	// shared is the cluster of every test that does not harm it.
	shared cluster
	// operatorBinary is built once.
	operatorBinary string
)

// A cluster is a control plane with the operator's account.
type cluster struct {
	*controlplane.ControlPlane
	operatorKubeconfig string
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
	if shared, err = startCluster(ctx, scratch); err != nil {
		return err
	}
	finished := make(chan int)
	go func() { finished <- m.Run() }()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	return errors.Join(ctx.Err(), shared.Stop())
}

func startCluster(ctx context.Context, scratch string) (cluster, error) {
	plane, err := controlplane.Start(ctx)
	if err != nil {
		return cluster{}, err
	}
	c := cluster{plane, filepath.Join(scratch, "operator.kubeconfig")}
	if err := c.installAccount(ctx); err != nil {
		return cluster{}, errors.Join(err, c.Stop())
	}
	return c, nil
}

// installAccount applies config/rbac and writes a kubeconfig with the service account's token.
func (c cluster) installAccount(ctx context.Context) error {
	for _, command := range []string{"create namespace plangate-system", "apply --kustomize ../../config/rbac"} {
		if out, err := c.Kubectl(ctx, strings.Fields(command)...).CombinedOutput(); err != nil {
			return fmt.Errorf("kubectl %s: %w: %s", command, err, out)
		}
	}
	token, err := c.Kubectl(ctx, "create", "token", "plangate-operator", "--namespace=plangate-system").Output()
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
