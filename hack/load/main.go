// Command load measures an operator with its default flags on a throwaway control plane:
//
//	go run ./hack/load [-evaluations 1000] [-logs 20] [-gates 5] [-idle 15s] bin/plangate-operator
//
// With -rows it follows one long log instead, as that grows.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/plangate/plangate/internal/controlplane"
)

const (
	// singles is how many evaluations are timed one by one.
	singles = 5
	// settling is how long the API server must have seen no write for the operator to count as idle.
	settling = 3 * time.Second
	patience = 15 * time.Minute
)

type settings struct {
	evaluations, logs, gates int
	idle                     time.Duration

	rows   int
	format string
	// oneFile says that the log grows by rows that are appended, and not by files.
	oneFile bool
	// volume and metrics are the operator's folder of logs and its address, where it follows a log.
	volume, metrics string
}

func main() {
	var s settings
	flag.IntVar(&s.evaluations, "evaluations", 1000, "evaluations that are applied together, each with its own plan")
	flag.IntVar(&s.logs, "logs", 20, "ConfigMaps that they read")
	flag.IntVar(&s.gates, "gates", 5, "Deployments, one of which every fourth evaluation gates")
	flag.DurationVar(&s.idle, "idle", 15*time.Second, "how long to count writes afterwards")
	flag.IntVar(&s.rows, "rows", 0, "in place of all that, follow a log of so many rows of 10 columns as it grows by 1 %")
	flag.StringVar(&s.format, "format", "parquet", "of that log: parquet or csv")
	flag.BoolVar(&s.oneFile, "append", false, "append the rows to that log's one file, which must be csv")
	flag.Parse()
	if err := run(s, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(s settings, args []string) (err error) {
	if len(args) != 1 || min(s.evaluations, s.logs, s.gates) < 1 || s.idle <= 0 || s.format != "parquet" && s.format != "csv" {
		return errors.New("usage: load [FLAG...] OPERATOR, with every flag positive")
	}
	if s.oneFile && s.format != "csv" {
		return errors.New("-append needs -format csv")
	}
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("not done after %v", patience))
	defer cancel()
	plane, err := controlplane.Start(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, plane.Stop()) }()

	operator := exec.CommandContext(ctx, args[0], "--kubeconfig", plane.Kubeconfig)
	measure := measureMany
	if s.rows > 0 {
		if s.volume, err = os.MkdirTemp("", "plangate-load-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(s.volume)) }()
		ports, err := controlplane.FreePorts(ctx, 1)
		if err != nil {
			return err
		}
		s.metrics = fmt.Sprintf("127.0.0.1:%d", ports[0])
		measure, operator.Args = measureGrowth, append(operator.Args, "--logs-dir", s.volume, "--metrics-bind-address", s.metrics, "--metrics-secure=false")
	}
	if err := operator.Start(); err != nil {
		return err
	}
	measuring, abort := context.WithCancelCause(ctx)
	go func() { abort(errors.Join(errors.New("the operator ended"), operator.Wait())) }()
	if err = measure(measuring, plane, s); err != nil {
		err = errors.Join(err, context.Cause(measuring))
	}
	_ = operator.Process.Kill() // It may have ended already.
	<-measuring.Done()
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	peak := operator.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	fmt.Printf("operator's peak RSS: %d MiB\n", peak>>20)
	fmt.Printf("operator's CPU time: %.1f s\n", (operator.ProcessState.UserTime() + operator.ProcessState.SystemTime()).Seconds())
	return nil
}

func measureMany(ctx context.Context, plane *controlplane.ControlPlane, s settings) error {
	m, err := newMarket(ctx, plane, s)
	if err != nil {
		return err
	}
	var latencies []time.Duration
	for range 1 + singles {
		took, err := m.evaluate(ctx, 1)
		if err != nil {
			return err
		}
		latencies = append(latencies, took)
	}
	latencies = latencies[1:] // The first waited for the operator to start.
	slices.Sort(latencies)
	fmt.Printf("one evaluation, from apply to Ready: %.2f s (median of %d; the slowest took %.2f s)\n",
		latencies[singles/2].Seconds(), singles, latencies[singles-1].Seconds())

	before, err := settle(ctx, plane)
	if err != nil {
		return err
	}
	took, err := m.evaluate(ctx, s.evaluations)
	if err != nil {
		return err
	}
	fmt.Printf("%d evaluations, from the first apply to the last Ready: %.1f s\n", s.evaluations, took.Seconds())
	after, err := settle(ctx, plane)
	if err != nil {
		return err
	}
	fmt.Printf("writes for those: %s\n", after.since(before))
	later, err := writesAfter(ctx, plane, s.idle)
	if err != nil {
		return err
	}
	fmt.Printf("writes in %v of idleness: %s\n", s.idle, later.since(after))
	return nil
}
