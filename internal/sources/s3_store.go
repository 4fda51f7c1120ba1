package sources

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// maxListingBytes bounds one page of 1,000 keys.
const maxListingBytes = 8 << 20

// s3Store connects as the Secret says. Without keys it is anonymous, unless the process
// is the user's own or has a workload identity.
func (n Network) s3Store(ctx context.Context, secret Secret) (*minio.Core, error) {
	access, key := secret.text(keyAccessKey), secret.text(keySecretKey)
	endpoint, region := secret.text(keyEndpoint), secret.text(keyRegion)
	keys := credentials.NewStaticV4(access, key, secret.text(keySession))
	switch {
	case secret.Name == "" && n.Personal:
		keys = credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}})
		endpoint = cmp.Or(os.Getenv(keyEndpoint+"_S3"), os.Getenv(keyEndpoint))
		region = cmp.Or(os.Getenv(keyRegion), os.Getenv("AWS_DEFAULT_REGION"))
	case access+key == "" && n.Identity:
		var err error
		if keys, err = workloadKeys(ctx); err != nil {
			return nil, err
		}
	case (access == "") != (key == "") || secret.Name != "" && access+endpoint+region == "":
		return nil, secret.fault("needs the keys " + keyAccessKey + " and " + keySecretKey + " and, for a store other than Amazon's, " + keyEndpoint)
	}
	address, _, ok := parseHTTP(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if !ok || strings.Trim(address.Path, "/") != "" {
		return nil, fault(keyEndpoint + " must be a URL without a path, such as https://s3.example.com:9000")
	}
	transport, err := n.transport(ctx, secret)
	if err != nil {
		return nil, err
	}
	store, err := minio.NewCore(address.Host, &minio.Options{
		Creds: keys, Secure: address.Scheme == "https", Region: region, Transport: boundedListings{transport}, MaxRetries: 3,
	})
	if err != nil {
		return nil, fault(keyEndpoint + " does not name a valid host")
	}
	return store, nil
}

// boundedListings bounds the answers that the S3 client holds in memory: those to a query.
type boundedListings struct{ http.RoundTripper }

func (t boundedListings) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err == nil && request.URL.RawQuery != "" {
		response.Body = http.MaxBytesReader(nil, response.Body, maxListingBytes)
	}
	return response, err
}
