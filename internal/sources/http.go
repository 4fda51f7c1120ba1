package sources

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/plangate/plangate/internal/objects"
)

// URL is the file at an http or https URL, or the objects at an s3 one. It serves one
// evaluation, whose context must end.
func (n Network) URL(text string, secret Secret) objects.Source {
	if location, ok := strings.CutPrefix(text, "s3://"); ok {
		return n.s3(location, secret)
	}
	address, name, ok := parseHTTP(text)
	if !ok {
		return invalid("spec.logs.url", "is not a URL such as https://host/log.csv or s3://bucket/folder")
	}
	return objects.Source{Name: name, List: func(ctx context.Context) ([]objects.Object, error) {
		c, err := n.client(ctx, secret)
		if err != nil {
			return nil, err
		}
		first, err := c.file(ctx, address) //nolint:bodyclose // Its reader closes it, or else the end of ctx.
		if err != nil {
			return nil, err
		}
		modified, _ := http.ParseTime(first.Header.Get("Last-Modified")) // Zero means unknown.
		return []objects.Object{{Name: name, Size: first.ContentLength, Stamp: stampOf(first.Header, modified), Modified: modified, Open: func(ctx context.Context) (io.ReadCloser, error) {
			response := first
			if first = nil; response == nil {
				if response, err = c.file(ctx, address); err != nil {
					return nil, err
				}
			}
			if response.ContentLength < 0 && len(response.TransferEncoding) == 0 {
				return &unframedBody{ReadCloser: response.Body, measure: func() (int64, error) { return c.measure(ctx, address) }}, nil
			}
			return response.Body, nil
		}}}, nil
	}}
}

// stampOf is a strong ETag. Many servers make that of the second of the last change, so a file has none until
// that second is over.
func stampOf(header http.Header, modified time.Time) string {
	sent, _ := http.ParseTime(header.Get("Date"))
	if tag := header.Get("ETag"); strings.HasPrefix(tag, `"`) && len(tag) <= 256 && sent.Sub(modified) > time.Second {
		return tag
	}
	return ""
}

// file gets a whole file.
func (c *client) file(ctx context.Context, address *url.URL) (*http.Response, error) {
	response, err := c.get(ctx, address)
	if err == nil && response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, refusal(response.StatusCode)
	}
	return response, err
}

func (c *client) measure(ctx context.Context, address *url.URL) (int64, error) {
	response, err := c.file(ctx, address)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	return io.Copy(io.Discard, response.Body)
}

// An unframedBody has neither a length nor chunks, so its end looks like a cut connection.
// The end counts only if a second answer is just as long.
type unframedBody struct {
	io.ReadCloser
	measure func() (int64, error)
	length  int64
}

func (b *unframedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.length += int64(n)
	if err != io.EOF {
		return n, err
	}
	switch again, err := b.measure(); {
	case err != nil:
		return n, err
	case again != b.length:
		return n, fault("the server states no Content-Length, and two of its answers differ in length, so one may have been cut short")
	default:
		return n, io.EOF
	}
}
