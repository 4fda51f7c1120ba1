package workers

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/tasks"
)

// persistence outlasts the moment in which network policies do not yet know a new pod.
var persistence = wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Steps: 5}

// Pod works the index in $JOB_COMPLETION_INDEX, and returns 0 only once its result is accepted.
func Pod(ctx context.Context, args []string, stderr io.Writer) (exitCode int) {
	err := work(ctx, args, stderr)
	if err == nil {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, "plangate-operator work:", err)
	switch {
	case errors.Is(err, tasks.ErrVersion):
		return exitOtherVersion
	case errors.Is(err, tasks.ErrUnreachable):
		return exitUnreachable
	case errors.Is(err, tasks.ErrNotKept):
		return exitNotKept
	default:
		return exitFailed
	}
}

func work(ctx context.Context, args []string, usage io.Writer) error {
	var here podSite
	flags := flag.NewFlagSet("plangate-operator work", flag.ContinueOnError)
	flags.SetOutput(usage)
	url := flags.String("operator", "", "`URL` of the operator that has the order")
	accessDir := flags.String("pass", "", "`folder` of the Job's Secret")
	flags.StringVar(&here.credentials, "credentials", "", "`folder` of the Secret in logs.secretRef")
	flags.StringVar(&here.claim, "claim", "", "`folder` in which logs.path starts")
	flags.BoolVar(&here.network.Identity, "identity", false, "read S3 with the pod's workload identity")
	flags.Func("allowed-network", "a `CIDR` that may be dialled although it is not public; may be repeated", func(cidr string) error {
		network, err := netip.ParsePrefix(cidr)
		here.network.Allowed = append(here.network.Allowed, network)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	index, err := strconv.Atoi(os.Getenv(tasks.IndexVariable))
	if err != nil {
		return fmt.Errorf("$%s is not a number: this command is for the pods of the operator's Jobs", tasks.IndexVariable)
	}
	access, err := readSecret(*accessDir)
	if err != nil {
		return err
	}
	round, err := remote(*url, access)
	if err != nil {
		return err
	}
	mayPass := func(err error) bool {
		return ctx.Err() == nil && (errors.Is(err, tasks.ErrUnreachable) || errors.Is(err, tasks.ErrNotKept))
	}
	var task tasks.Task
	if err := retry.OnError(persistence, mayPass, func() (err error) {
		task, err = round.Task(ctx)
		return err
	}); err != nil {
		return err
	}
	payload, err := assess.Work(ctx, here, task.Content, index)
	if err != nil {
		return err
	}
	return retry.OnError(persistence, mayPass, func() error { return round.Submit(ctx, task, index, payload) })
}
