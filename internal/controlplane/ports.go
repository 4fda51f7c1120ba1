package controlplane

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"syscall"
)

// The ports lie below the ephemeral range of Linux and macOS. Within that range, the kernel
// could give a port to any other socket before the server that it is meant for has started.
const firstPort, portCount = 20000, 10000

var (
	portOffset = rand.IntN(portCount) // It keeps apart processes that run side by side.
	portsTried atomic.Int64
)

// FreePorts returns ports of the loopback address, for servers beside a control plane.
// It takes them in turn, so that no two servers get the same one.
func FreePorts(ctx context.Context, n int) (ports []int, _ error) {
	for range portCount {
		if len(ports) == n {
			return ports, nil
		}
		port := firstPort + (portOffset+int(portsTried.Add(1)))%portCount
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
		if errors.Is(err, syscall.EADDRINUSE) {
			continue
		} else if err != nil {
			return nil, err
		}
		if err := listener.Close(); err != nil {
			return nil, err
		}
		ports = append(ports, port)
	}
	return nil, fmt.Errorf("fewer than %d of the ports %d to %d are free", n, firstPort, firstPort+portCount-1)
}
