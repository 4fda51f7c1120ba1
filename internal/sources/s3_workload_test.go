package sources

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A cloud is a store, a token service and a container endpoint, on loopback.
type cloud struct {
	url, tokenFile string

	mu sync.Mutex
	// signatures are those of the requests to the store, and exchanges counts the others.
	signatures []string
	exchanges  int
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if strings.HasPrefix(r.URL.Path, "/logs/") {
		c.signatures = append(c.signatures, r.Header.Get("Authorization")+" "+r.Header.Get("X-Amz-Security-Token"))
		w.Header().Set("Last-Modified", "Fri, 01 Jan 2027 00:00:00 GMT")
		w.Header().Set("Content-Length", "2")
		_, _ = io.WriteString(w, "x\n")
		return
	}
	const keys = "<AccessKeyId>WEB</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>session</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>"
	switch c.exchanges++; {
	case r.URL.Path == "/container" && r.Header.Get("Authorization") == "pod-token":
		_, _ = io.WriteString(w, `{"AccessKeyId": "CONTAINER", "SecretAccessKey": "s", "Token": "session", "Expiration": "2999-01-01T00:00:00Z"}`)
	case r.FormValue("WebIdentityToken") == "pod-token" && r.FormValue("RoleArn") == "reader":
		_, _ = fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult>`+
			`<Credentials>%s</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, keys)
	default:
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, `<ErrorResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><Error><Code>AccessDenied</Code><Message>private words</Message></Error></ErrorResponse>`)
	}
}

func newCloud(t *testing.T) *cloud {
	t.Helper()
	c := &cloud{tokenFile: filepath.Join(t.TempDir(), "token")}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.url = server.URL
	if err := os.WriteFile(c.tokenFile, []byte("pod-token"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_ENDPOINT_URL_STS", c.url)
	return c
}

func (c *cloud) injectWebIdentity(t *testing.T, role string) {
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", c.tokenFile)
	t.Setenv("AWS_ROLE_ARN", role)
}

func (c *cloud) list(t *testing.T, n Network) error {
	store := Secret{Name: "store", Data: map[string][]byte{keyEndpoint: []byte(c.url), keyRegion: []byte("eu-west-1")}}
	_, err := n.URL("s3://logs/log.csv", store).List(t.Context())
	return err
}

var worker = Network{Identity: true, Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}

func TestAWorkerSignsWithItsPodsIdentity(t *testing.T) {
	for key, inject := range map[string]func(*testing.T, *cloud){
		"WEB": func(t *testing.T, c *cloud) { c.injectWebIdentity(t, "reader") },
		"CONTAINER": func(t *testing.T, c *cloud) {
			t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", c.url+"/container")
			t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", c.tokenFile)
		},
	} {
		t.Run(key, func(t *testing.T) {
			c := newCloud(t)
			inject(t, c)
			if err := c.list(t, worker); err != nil {
				t.Fatal(err)
			}
			if got := c.signatures[0]; !strings.Contains(got, "Credential="+key+"/") || !strings.HasSuffix(got, " session") {
				t.Errorf("the store got %q", got)
			}
		})
	}
}

func TestAnIdentityIsUsedOnlyWhenAskedFor(t *testing.T) {
	c := newCloud(t)
	c.injectWebIdentity(t, "reader")
	if err := c.list(t, Network{Allowed: worker.Allowed}); err != nil || c.exchanges > 0 || c.signatures[0] != " " {
		t.Errorf("got %v, %d exchanges and the signatures %q", err, c.exchanges, c.signatures)
	}
}

func TestAnIdentityOpensNoFurtherNetwork(t *testing.T) {
	c := newCloud(t)
	c.injectWebIdentity(t, "reader")
	if err := c.list(t, Network{Identity: true}); err == nil || !strings.Contains(err.Error(), "--allowed-networks") || len(c.signatures) > 0 {
		t.Errorf("got %v and the signatures %q", err, c.signatures)
	}
}

func TestARefusedIdentitySaysSoInItsOwnWords(t *testing.T) {
	c := newCloud(t)
	c.injectWebIdentity(t, "stranger")
	if err := c.list(t, worker); err == nil || !strings.Contains(err.Error(), "no keys (AccessDenied)") || strings.Contains(err.Error(), "private") {
		t.Errorf("got %v", err)
	}
}

// No provider comes of this, and so there is nothing that could ask for the node's role.
func TestAPodWithoutAnIdentityHasNoKeys(t *testing.T) {
	newCloud(t)
	t.Setenv(keyAccessKey, "AMBIENT")
	t.Setenv(keySecretKey, "ambient")
	if keys, err := workloadKeys(t.Context()); keys != nil || err == nil || !strings.Contains(err.Error(), "bind the ServiceAccount") {
		t.Errorf("got %v", err)
	}
}
