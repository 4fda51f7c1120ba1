package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

// These bound what callers, who are not authenticated, can ask of the API server.
const (
	maxAtOnce     = 8
	answerTimeout = 8 * time.Second
	maxBody       = 64 << 10
)

// Handler serves the verdicts.
func (c Cluster) Handler() http.Handler {
	turns := semaphore.NewWeighted(maxAtOnce)
	mux := http.NewServeMux()
	route := func(pattern string, withoutPass int, ask func(context.Context, *http.Request) (Answer, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) {
			ctx, cancel := context.WithTimeout(request.Context(), answerTimeout)
			defer cancel()
			var answer Answer
			err := turns.Acquire(ctx, 1)
			if err == nil {
				defer turns.Release(1)
				answer, err = ask(ctx, request)
			}
			if err != nil {
				answer = Answer{Decision: Hold, Message: "No verdict: " + err.Error()}
			}
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-store")
			if answer.Decision != Pass {
				w.WriteHeader(withoutPass)
			}
			_ = json.NewEncoder(w).Encode(answer) // Only the caller's leaving can fail it.
		})
	}
	// Argo Rollouts aborts after a few statuses that are not 2xx, and Flagger reads nothing but the status.
	route("GET /v1/argo-rollouts/{namespace}/{rollout}", http.StatusOK, c.askedByArgo)
	route("GET /v1/gates/{namespace}/{gate}", http.StatusOK, c.askedOfGate)
	route("POST /v1/flagger", http.StatusPreconditionFailed, c.askedByFlagger)
	route("/", http.StatusNotFound, func(context.Context, *http.Request) (Answer, error) {
		return Answer{}, errors.New("use GET /v1/argo-rollouts/NAMESPACE/ROLLOUT, GET /v1/gates/NAMESPACE/GATE or POST /v1/flagger")
	})
	return http.MaxBytesHandler(mux, maxBody)
}
