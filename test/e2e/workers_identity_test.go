package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// A cloud is a token service, and a store whose bucket "logs" only the keys from that may read.
type cloud struct {
	parts []string
	// midway is called when half of an object has been sent.
	midway func(part int)
}

func (c cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var part int
	_, notObject := fmt.Sscanf(r.URL.Path, "/logs/%d.csv", &part)
	switch {
	case r.FormValue("WebIdentityToken") == "pod-token":
		fmt.Fprint(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult><Credentials>`+
			`<AccessKeyId>TENANT</AccessKeyId><SecretAccessKey>hush</SecretAccessKey><Expiration>2999-01-01T00:00:00Z</Expiration>`+
			`</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`)
	case !strings.Contains(r.Header.Get("Authorization"), "Credential=TENANT/"):
		w.WriteHeader(http.StatusForbidden)
	case notObject != nil:
		fmt.Fprint(w, "<ListBucketResult>")
		for i, content := range c.parts {
			fmt.Fprintf(w, `<Contents><Key>%02d.csv</Key><Size>%d</Size><ETag>"v1"</ETag></Contents>`, i, len(content))
		}
		fmt.Fprint(w, "</ListBucketResult>")
	default:
		content := c.parts[part]
		w.Header().Set("Last-Modified", epoch.Format(http.TimeFormat))
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		fmt.Fprint(w, content[:len(content)/2])
		c.midway(part)
		fmt.Fprint(w, content[len(content)/2:])
	}
}

func (y *workerFixture) testIdentity(t *testing.T) {
	// The last shard is killed in the middle of its second object.
	var doomed atomic.Pointer[container]
	server := httptest.NewServer(cloud{y.parts, func(part int) {
		if c := doomed.Load(); part == len(y.parts)-1 && c != nil {
			c.stop()
		}
	}})
	defer server.Close()
	token := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(token, []byte("pod-token"), 0o600))
	k := y.tenant(t, func(c *container) int {
		if c.shard == 7 && c.attempt == 0 {
			doomed.Store(c)
		}
		// As the platform's webhook would, also for a default account that has a role.
		c.env = append(c.env, "AWS_WEB_IDENTITY_TOKEN_FILE="+token, "AWS_ROLE_ARN=reader", "AWS_ENDPOINT_URL_STS="+server.URL)
		return c.run()
	})
	const from = "{url: s3://logs/, secretRef: {name: store}}\n  workers: "
	k.apply(secret("store", fmt.Sprintf("AWS_ENDPOINT_URL: %q, AWS_REGION: eu-west-1", server.URL)),
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, labels: {plangate.dev/workers: "true"}}}`,
		k.reading(better, from+"{count: 8, serviceAccountRef: {name: reader}}"))
	k.wantAlike(better, y.whole)
	if ran := k.containers(); len(ran) != 9 || ran[0].pod.Spec.ServiceAccountName != "reader" {
		t.Errorf("%d pods ran, want 8 and 1 again, as reader", len(ran))
	}

	// Without the account, neither the role nor the sums that it read are to be had.
	k.apply(k.reading("anonymous", from+"{count: 8}"))
	k.awaitSaying("anonymous", "Reconciling=True LogsUnavailable", "403")
}
