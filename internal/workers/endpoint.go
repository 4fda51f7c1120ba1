package workers

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/util/cert"

	"github.com/plangate/plangate/internal/tasks"
)

const (
	// serverName is the one in the operator's certificate, whatever its address.
	serverName = "plangate-operator"
	// transferTime bounds the fetching of a task, or the handing in of a result.
	transferTime = 5 * time.Minute
)

// The keys of a Job's Secret.
const (
	keyToken       = "token"
	keyCertificate = "ca.crt"
)

// Listen opens the endpoint that the workers call, with a certificate that lasts as long
// as this process. Orders can be dispatched once the server serves on the listener.
func (d *Dispatcher) Listen(ctx context.Context) (*http.Server, net.Listener, error) {
	certificate, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{Host: serverName, MaxAge: 100 * 365 * 24 * time.Hour})
	if err != nil {
		return nil, nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", d.BindAddress)
	if err != nil {
		return nil, nil, err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // A TCP address has one.
	d.url, d.certificate = "https://"+net.JoinHostPort(d.Host, port), certificate
	server := &http.Server{
		Handler: d.exchange.Handler(), MaxHeaderBytes: 8 << 10,
		ReadHeaderTimeout: 30 * time.Second, ReadTimeout: transferTime, WriteTimeout: transferTime, IdleTimeout: time.Second,
	}
	return server, tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS13}), nil
}

// remote returns the round that a Job's Secret admits to. It trusts that operator alone, and takes no proxy.
func remote(url string, access map[string][]byte) (tasks.Remote, error) {
	trusted := x509.NewCertPool()
	if !trusted.AppendCertsFromPEM(access[keyCertificate]) {
		return tasks.Remote{}, fmt.Errorf("--pass has no %s", keyCertificate)
	}
	return tasks.Remote{URL: url, Token: string(access[keyToken]), Client: &http.Client{Timeout: transferTime, Transport: &http.Transport{
		DialContext:       (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSClientConfig:   &tls.Config{RootCAs: trusted, ServerName: serverName, MinVersion: tls.VersionTLS13},
		DisableKeepAlives: true,
	}}}, nil
}
