package sources

import (
	"encoding/base64"
	"fmt"
	"strings"
	"unicode"
)

// The keys of a Secret. Those for S3 are named as its environment variables are.
const (
	keyToken     = "token"
	keyUsername  = "username"
	keyPassword  = "password"
	keyCA        = "ca.crt"
	keyAccessKey = "AWS_ACCESS_KEY_ID"
	keySecretKey = "AWS_SECRET_ACCESS_KEY"
	keySession   = "AWS_SESSION_TOKEN"
	keyEndpoint  = "AWS_ENDPOINT_URL"
	keyRegion    = "AWS_REGION"
)

// A Secret is the content of logs.secretRef, or zero without one.
type Secret struct {
	Name string
	Data map[string][]byte
}

// text leaves out the line end that a value made from a file has.
func (s Secret) text(key string) string { return strings.TrimRight(string(s.Data[key]), "\r\n") }

func (s Secret) fault(problem string) error {
	return fault(fmt.Sprintf("Secret %s %s", s.Name, problem))
}

// authorization is the value of that HTTP header, or empty.
func (s Secret) authorization() (string, error) {
	token, username, password := s.text(keyToken), s.text(keyUsername), s.text(keyPassword)
	switch {
	case token != "" && username+password != "":
		return "", s.fault("has both a token and a username or password: keep one")
	case strings.ContainsFunc(token, unicode.IsControl):
		return "", s.fault("has a line break or another control character in its token")
	case token != "":
		return "Bearer " + token, nil
	case username != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password)), nil
	case s.Name != "" && (password != "" || s.Data[keyCA] == nil):
		return "", s.fault("needs the key token, or username and password, or only ca.crt")
	default:
		return "", nil
	}
}
