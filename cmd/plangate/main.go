// Command plangate evaluates plans from logs, with no cluster.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/plangate/plangate/internal/cli"
)

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
