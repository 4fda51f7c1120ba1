package tasks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

// The ways in which a request to an Exchange fails.
var (
	// ErrUnreachable and ErrNotKept may pass.
	ErrUnreachable = errors.New("cannot reach the operator")
	ErrNotKept     = errors.New("the operator cannot take the request now")
	// ErrRefused does not.
	ErrRefused = errors.New("the operator refused")
)

// A Remote is a round of an Exchange, as a worker sees it.
type Remote struct {
	Client     *http.Client
	URL, Token string
}

// Task fetches the round's task.
func (r Remote) Task(ctx context.Context) (Task, error) {
	body, err := r.request(ctx, http.MethodGet, "/order", nil)
	if err != nil {
		return Task{}, err
	}
	defer body.Close()
	task, err := readTask(body)
	if err != nil {
		return Task{}, fmt.Errorf("the order %w", err)
	}
	return task, nil
}

// Submit hands in an index's payload, and succeeds only if it was checked and kept.
func (r Remote) Submit(ctx context.Context, task Task, index int, payload []byte) error {
	line, err := seal(task.address().of(index), payload)
	if err != nil {
		return err
	}
	body, err := r.request(ctx, http.MethodPut, "/answers/"+strconv.Itoa(index), io.MultiReader(bytes.NewReader(line), bytes.NewReader(payload)))
	if err != nil {
		return err
	}
	return body.Close()
}

func (r Remote) request(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.URL+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.Token)
	response, err := r.Client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	class := ErrRefused
	if response.StatusCode >= http.StatusInternalServerError {
		class = ErrNotKept
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, maxHeader)) // The status says enough without it.
	return nil, fmt.Errorf("%w: %s: %s", class, response.Status, bytes.TrimSpace(reason))
}
