package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/plangate/plangate/controllers"
)

type settings struct {
	kubeconfig                   string
	metricsAddress, probeAddress string
	metricsSecure                bool
	verdictAddress               string
	leaderElect                  bool
	leaseNamespace               string
	evaluations                  controllers.EvaluationOptions
	logging                      zap.Options
}

func parseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err == nil && selector.Empty() {
		return nil, errors.New("it would match every evaluation: name a label, as in team=pricing")
	}
	return selector, err
}

func addQuantity(flags *flag.FlagSet, into *resource.Quantity, name, usual, usage string) {
	*into = resource.MustParse(usual)
	flags.Func(name, usage+" (default "+usual+")", func(text string) (err error) {
		if *into, err = resource.ParseQuantity(text); err == nil && into.Sign() <= 0 {
			err = errors.New("must be positive")
		}
		return err
	})
}

// parseFlags reads the command line, and writes help to usage.
func parseFlags(args []string, usage io.Writer) (settings, error) {
	var s settings
	flags := flag.NewFlagSet("plangate-operator", flag.ContinueOnError)
	flags.SetOutput(usage)
	flags.StringVar(&s.kubeconfig, "kubeconfig", "", "kubeconfig `file` (default: $KUBECONFIG, ~/.kube/config, then the pod's service account)")
	flags.StringVar(&s.metricsAddress, "metrics-bind-address", "0", "`address` of /metrics; 0 turns it off")
	flags.BoolVar(&s.metricsSecure, "metrics-secure", true, "serve /metrics over HTTPS, and only to accounts that may get that URL")
	flags.StringVar(&s.verdictAddress, "verdict-bind-address", "0", "`address` of the read-only verdict endpoint, which has no authentication; 0 turns it off")
	flags.StringVar(&s.probeAddress, "health-probe-bind-address", "0", "`address` of /healthz and /readyz; 0 turns them off")
	flags.BoolVar(&s.leaderElect, "leader-elect", false, "work only while holding the lease, so that several replicas can run")
	flags.StringVar(&s.leaseNamespace, "leader-election-namespace", "", "`namespace` of the lease (default: the pod's, or the kubeconfig's)")
	flags.StringVar(&s.evaluations.LogsDir, "logs-dir", "", "`folder` with one folder of logs for each namespace, where spec.logs.path starts")
	flags.Func("allowed-networks", "loopback, private or link-local `CIDRs`, with commas between, at which every namespace may read logs", func(list string) error {
		for cidr := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
			network, err := netip.ParsePrefix(cidr)
			if err != nil {
				return fmt.Errorf("%s is not a network such as 10.96.0.0/12, or 10.96.4.7/32 for one address", cidr)
			}
			s.evaluations.AllowedNetworks = append(s.evaluations.AllowedNetworks, network)
		}
		return nil
	})
	flags.IntVar(&s.evaluations.Concurrency, "max-concurrent-evaluations", 2, "twice this `number` of evaluations compute at once, as memory allows; one namespace runs one fewer")
	shard := &s.evaluations.Shard
	flags.StringVar(&shard.Name, "shard", "", "run beside the main operator under this `name`, with a lease of its own, and keep no RolloutGates")
	flags.Func("selector", "answer only the PlanEvaluations that match this label `selector`", func(text string) (err error) {
		if shard.Selector != nil {
			return errors.New("give it once, with commas between its requirements")
		}
		shard.Selector, err = parseSelector(text)
		return err
	})
	flags.Func("except", "leave the PlanEvaluations that match this label `selector` to another operator; may be repeated", func(text string) error {
		selector, err := parseSelector(text)
		shard.Except = append(shard.Except, selector)
		return err
	})
	flags.DurationVar(&s.evaluations.Timeout, "evaluation-timeout", 10*time.Minute, "longest that one evaluation may run, less the time that it is queued")
	addQuantity(flags, &s.evaluations.CacheSize, "cache-size", "128Mi", "most `memory` for the sums of logs that were read, and the rows of Prometheus")
	addWorkerFlags(flags, &s.evaluations.Workers)
	s.logging.BindFlags(flags)
	if err := flags.Parse(args); err != nil {
		return s, err
	}

	switch {
	case flags.NArg() > 0:
		return s, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case s.evaluations.Concurrency < 1:
		return s, errors.New("--max-concurrent-evaluations must be at least 1")
	case s.evaluations.Timeout <= 0:
		return s, errors.New("--evaluation-timeout must be positive")
	case shard.Name != "" && len(validation.IsDNS1123Label(shard.Name)) > 0:
		return s, errors.New("--shard must be at most 63 lower-case letters, digits and inner hyphens")
	case shard.Name != "" && shard.Selector == nil:
		return s, errors.New("--shard needs a --selector, which the main operator must be given as --except")
	}
	if dir := s.evaluations.LogsDir; dir != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return s, fmt.Errorf("--logs-dir: %s is not a folder", dir)
		}
	}
	return s, checkWorkers(s.evaluations.Workers)
}
