package workers

import (
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Options are the administrator's. Without an Image there are no workers.
type Options struct {
	// Image has this very build of the operator as its entry point.
	Image string
	// BindAddress is where the operator listens for its workers, and Host how they name it.
	BindAddress, Host string
	// Timeout bounds one Job.
	Timeout time.Duration
	// MaxCPU and MaxMemory bound what a pod may ask for, and Scratch is the size of its /tmp.
	MaxCPU, MaxMemory, Scratch resource.Quantity
	// Claims and ServiceAccounts allow the use of those that are labelled for it.
	Claims, ServiceAccounts bool
	// AllowedNetworks may be dialled by the pods although they are not public.
	AllowedNetworks []netip.Prefix
}

// Enabled reports whether evaluations may have workers.
func (o Options) Enabled() bool { return o.Image != "" }
