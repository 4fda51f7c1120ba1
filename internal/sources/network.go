package sources

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const (
	dialTimeout = 30 * time.Second
	// silence is how long a server may say nothing. Prometheus gives up a query after two minutes.
	silence = 150 * time.Second
)

// A Network is the way out to servers. The zero value is the operator's: it reaches only
// public addresses, and takes neither a proxy nor credentials from the environment.
type Network struct {
	// Allowed lists further addresses that may be dialled.
	Allowed []netip.Prefix
	// Personal says that the process is the user's own, who may reach any address, use
	// the environment and see what servers say.
	Personal bool
	// Identity says that the process is a worker under a service account that the evaluation
	// names, and reads S3 with the credentials that the platform gave its pod.
	Identity bool
	// Caching is for the logs of Prometheus.
	Caching Caching
}

// A fault is an error whose text is this package's own, and so is fit for a status.
type fault string

func (f fault) Error() string { return string(f) }

// permit is asked before each dial, and so after resolution and after redirects.
func (n Network) permit(network, address string, conn syscall.RawConn) error {
	guard := ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(n.Allowed...), ssrf.WithAllowedV6Prefixes(n.Allowed...))
	if n.Personal || guard.Safe(network, address, conn) == nil {
		return nil
	}
	return fault("its address, or that of a redirect, is loopback, private, link-local or reserved, which the operator does not dial: " +
		"an administrator can list its network in the operator's --allowed-networks, the chart value logs.allowedNetworks")
}

// transport serves one evaluation, so that tenants share no connection.
func (n Network) transport(ctx context.Context, secret Secret) (*http.Transport, error) {
	dialer := &net.Dialer{Timeout: dialTimeout, Control: n.permit}
	t := &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn}, nil
		},
		TLSHandshakeTimeout:    dialTimeout,
		MaxResponseHeaderBytes: 256 << 10,
		DisableCompression:     true, // The log's reader decompresses, within its limits.
	}
	if n.Personal {
		t.Proxy = http.ProxyFromEnvironment
	}
	if pem, ok := secret.Data[keyCA]; ok {
		t.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !t.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return nil, secret.fault("has no PEM certificate in " + keyCA)
		}
	}
	context.AfterFunc(ctx, t.CloseIdleConnections)
	return t, nil
}

// An impatientConn fails once its server has been silent for too long.
type impatientConn struct{ net.Conn }

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// explain restates a failed exchange. The HTTP client's own errors quote URLs and what the
// server sent, and its timeouts would pass for the evaluation's deadline.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if own, ok := errors.AsType[fault](err); ok {
		return own
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return fault("its host's name cannot be resolved")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault("its certificate is expired, for another name or from an unknown authority: put a private authority's in the key " + keyCA + " of logs.secretRef")
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return fault("the server did not answer in time")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fault(errno.Error())
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault("the connection was cut before the end of the answer")
	}
	return fault("the server's answer is not in the protocol expected: check the scheme and the port")
}

// refusal words an HTTP status other than 200, without the server's own words for it.
func refusal(status int) fault {
	text := fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		text += ": check the credentials of logs.secretRef"
	}
	return fault(text)
}

// An explainedBody is an answer whose errors are explained.
type explainedBody struct {
	io.ReadCloser
	ctx context.Context
}

func (b explainedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // Only io.EOF itself is the end.
		err = explain(b.ctx, err)
	}
	return n, err
}
