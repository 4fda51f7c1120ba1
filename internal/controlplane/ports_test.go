package controlplane

import (
	"fmt"
	"net"
	"slices"
	"testing"
)

func freePorts(t *testing.T, n int) []int {
	t.Helper()
	ports, err := FreePorts(t.Context(), n)
	if err != nil || len(ports) != n {
		t.Fatalf("asked for %d ports, got %d and %v", n, len(ports), err)
	}
	return ports
}

func TestAPortIsGivenOnlyOnce(t *testing.T) {
	ports := freePorts(t, 500)
	for _, port := range freePorts(t, 500) {
		if slices.Contains(ports, port) {
			t.Fatalf("port %d was given twice", port)
		}
	}
}

func TestAListenerOnPortZeroTakesNoPortThatWasGiven(t *testing.T) {
	ports := freePorts(t, 500)
	for range 500 {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		listener.Close()
		if port := listener.Addr().(*net.TCPAddr).Port; slices.Contains(ports, port) {
			t.Fatalf("the kernel chose port %d, which was given to a server that has yet to start", port)
		}
	}
}

func TestAPortInUseIsPassedOver(t *testing.T) {
	busy := freePorts(t, 1)[0]
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", busy))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	portsTried.Add(-1)
	if freePorts(t, 1)[0] == busy {
		t.Errorf("port %d was given though it is in use", busy)
	}
}
