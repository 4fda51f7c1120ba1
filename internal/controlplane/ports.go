package controlplane

import (
	"context"
	"net"
)

// FreePorts returns distinct ports of the loopback address, for servers beside a control plane.
func FreePorts(ctx context.Context, n int) (ports []int, _ error) {
	for range n {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
