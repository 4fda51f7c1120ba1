package main

import (
	"errors"
	"flag"
	"time"

	"github.com/plangate/plangate/internal/workers"
)

func addWorkerFlags(flags *flag.FlagSet, o *workers.Options) {
	flags.StringVar(&o.Image, "worker-image", "", "this operator's own `image`, for the Jobs of spec.workers; without it there are none")
	flags.StringVar(&o.BindAddress, "worker-bind-address", "", "`address` at which workers fetch orders and hand in answers")
	flags.StringVar(&o.Host, "worker-host", "", "`host` by which workers reach this very replica, such as its pod's IP")
	flags.BoolVar(&o.Claims, "worker-claims", false, "let workers mount the PersistentVolumeClaims that are labelled for it")
	flags.BoolVar(&o.ServiceAccounts, "worker-service-accounts", false, "let workers run as the ServiceAccounts that are labelled for it")
	flags.DurationVar(&o.Timeout, "worker-timeout", time.Hour, "longest that one Job may run")
	addQuantity(flags, &o.MaxCPU, "worker-max-cpu", "4", "most `processors` that a worker may ask for")
	addQuantity(flags, &o.MaxMemory, "worker-max-memory", "4Gi", "most `memory` that a worker may ask for")
	addQuantity(flags, &o.Scratch, "worker-scratch", "20Gi", "`size` of a worker's /tmp")
}

func checkWorkers(o workers.Options) error {
	switch {
	case o.Timeout <= 0:
		return errors.New("--worker-timeout must be positive")
	case o.Enabled() && (o.BindAddress == "" || o.BindAddress == "0" || o.Host == ""):
		return errors.New("--worker-image needs --worker-bind-address and --worker-host, such as :8083 and the pod's IP")
	}
	return nil
}
