// Command cluster runs a command against a throwaway control plane that has plangate's
// CRDs and admission policy:
//
//	go run ./hack/cluster kubectl api-resources --api-group plangate.dev
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/plangate/plangate/internal/controlplane"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: cluster COMMAND [ARGUMENT...]")
	}
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	plane, err := controlplane.Start(ctx)
	if err != nil {
		return err
	}
	// env looks the command up on the control plane's path, which has kubectl.
	cmd := exec.CommandContext(ctx, "env", args...)
	cmd.Env = append(plane.Environ(), "PLANGATE_THROWAWAY_CLUSTER=true")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return errors.Join(cmd.Run(), plane.Stop())
}
