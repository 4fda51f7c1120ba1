// Command plangate-operator evaluates PlanEvaluations and keeps RolloutGates. As
// "plangate-operator work" it is a pod of one of its own Jobs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	stdlog "log"
	"net/http"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/plangate/plangate/controllers"
	"github.com/plangate/plangate/internal/workers"
)

// Leader election needs a Lease, and records its changes as events.
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=plangate-system
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=plangate-operator,verbs=get;update,namespace=plangate-system
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch,namespace=plangate-system

// The API server says who scrapes /metrics, and whether they may.
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

func main() {
	stdlog.SetOutput(io.Discard) // net/http logs there what a server sends out of turn.
	if len(os.Args) > 1 && os.Args[1] == workers.Command {
		os.Exit(workers.Pod(signals.SetupSignalHandler(), os.Args[2:], os.Stderr))
	}
	settings, err := parseFlags(os.Args[1:], os.Stderr)
	if err == nil {
		err = run(signals.SetupSignalHandler(), settings)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "plangate-operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) error {
	logger := zap.New(zap.UseFlagOptions(&s.logging))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = s.kubeconfig
	cluster := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	config, err := cluster.ClientConfig()
	if err != nil {
		return fmt.Errorf("find the cluster (set --kubeconfig or KUBECONFIG): %w", err)
	}
	config.QPS = -1 // the API server's priority and fairness does the limiting
	if s.leaseNamespace == "" {
		// In a pod this is the pod's namespace, and elsewhere the kubeconfig's.
		if s.leaseNamespace, _, err = cluster.Namespace(); err != nil {
			return fmt.Errorf("find the lease's namespace (set --leader-election-namespace): %w", err)
		}
	}

	scraping := server.Options{BindAddress: s.metricsAddress, SecureServing: s.metricsSecure}
	if s.metricsSecure {
		scraping.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	s.evaluations.Metrics, s.evaluations.Memory = metrics.Registry, limitMemory()
	operator, err := controllers.NewOperator(ctx, config, manager.Options{
		Metrics:                       scraping,
		HealthProbeBindAddress:        s.probeAddress,
		LeaderElection:                s.leaderElect,
		LeaderElectionNamespace:       s.leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
	}, s.evaluations)
	if err != nil {
		return err
	}
	if s.verdictAddress != "0" {
		if err := controllers.ServeVerdicts(operator, s.verdictAddress); err != nil {
			return err
		}
	}
	if err := errors.Join(
		operator.AddHealthzCheck("ping", healthz.Ping),
		operator.AddReadyzCheck("cache", func(request *http.Request) error {
			if !operator.GetCache().WaitForCacheSync(request.Context()) {
				return errors.New("not yet in step with the API server")
			}
			return nil
		}),
	); err != nil {
		return err
	}
	return operator.Start(ctx)
}
