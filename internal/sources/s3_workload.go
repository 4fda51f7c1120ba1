package sources

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// workloadKeys are those that the pod's web identity or container endpoint gives.
func workloadKeys(ctx context.Context) (*credentials.Credentials, error) {
	// The platform names these servers, and no resource does. So they are dialled although they
	// are link-local or private, and with nothing from logs.secretRef.
	transport := &http.Transport{}
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	role := &credentials.IAM{Client: &http.Client{
		Transport: transport, Timeout: dialTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	switch {
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		role.Endpoint = os.Getenv(keyEndpoint + "_STS")
	case os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") == "":
		// With neither, the library would go on to ask for the node's role.
		return nil, fault("the platform gave the worker's pod neither AWS_WEB_IDENTITY_TOKEN_FILE nor AWS_CONTAINER_CREDENTIALS_FULL_URI: " +
			"bind the ServiceAccount of workers.serviceAccountRef to a role")
	}
	return credentials.New(workloadRole{role}), nil
}

// A workloadRole is a provider whose errors are fit for a status.
type workloadRole struct{ *credentials.IAM }

// stsCodes are the only words of a token service that are repeated.
var stsCodes = []string{"AccessDenied", "ExpiredTokenException", "IDPCommunicationError", "IDPRejectedClaim", "InvalidIdentityToken"}

func (r workloadRole) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	keys, err := r.IAM.RetrieveWithCredContext(cc)
	if err == nil && keys.AccessKeyID != "" {
		return keys, nil
	}
	code := ""
	if answer, ok := errors.AsType[credentials.ErrorResponse](err); ok && slices.Contains(stsCodes, answer.STSError.Code) {
		code = " (" + answer.STSError.Code + ")"
	}
	return credentials.Value{}, fault("the workload identity was given no keys" + code +
		": check that the role trusts the ServiceAccount of workers.serviceAccountRef, and that its pods reach the token service")
}
