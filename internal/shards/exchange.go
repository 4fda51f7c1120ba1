package shards

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
)

// An Exchange hands out orders and takes in answers over HTTP, each round to the bearers
// of its own token. The zero value has no rounds.
type Exchange struct {
	mu sync.Mutex
	// rounds are found by their tokens' digests, so that the time taken says nothing of a token.
	rounds map[[sha256.Size]byte]*Round
}

// A Round is an order on offer, and the answers so far, which wait on the disk.
type Round struct {
	// Token admits its bearer to this round.
	Token string

	exchange *Exchange
	order    Order
	address  address
	spool    Folder
	// uploads bounds the unfinished answers on the disk.
	uploads  chan struct{}
	complete chan struct{}

	mu       sync.Mutex
	answered map[int]bool
}

// Offer opens a round, which must be closed.
func (x *Exchange) Offer(order Order) (*Round, error) {
	spool, err := os.MkdirTemp("", "plangate-answers-")
	if err != nil {
		return nil, err
	}
	if err := Folder(spool).Post(order); err != nil {
		return nil, errors.Join(err, os.RemoveAll(spool))
	}
	r := &Round{
		Token: rand.Text(), exchange: x, order: order, address: order.address(), spool: Folder(spool),
		uploads: make(chan struct{}, order.Shards+1), complete: make(chan struct{}), answered: map[int]bool{},
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.rounds == nil {
		x.rounds = map[[sha256.Size]byte]*Round{}
	}
	x.rounds[sha256.Sum256([]byte(r.Token))] = r
	return r, nil
}

// Close makes the token worthless, and removes the answers.
func (r *Round) Close() error {
	r.exchange.mu.Lock()
	delete(r.exchange.rounds, sha256.Sum256([]byte(r.Token)))
	r.exchange.mu.Unlock()
	return os.RemoveAll(string(r.spool))
}

// Complete is closed once every shard has an answer.
func (r *Round) Complete() <-chan struct{} { return r.complete }

// Answered reports whether a shard has an answer.
func (r *Round) Answered(shard int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.answered[shard]
}

// Collect is Folder.Collect on the round's answers.
func (r *Round) Collect(take func(shard int, payload []byte) error) error {
	return r.spool.Collect(r.order, take)
}

// Handler serves GET /order and PUT /answers/{shard}.
func (x *Exchange) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /order", x.admit((*Round).serveOrder))
	mux.Handle("PUT /answers/{shard}", x.admit((*Round).takeAnswer))
	return mux
}

func (x *Exchange) admit(serve func(*Round, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		token := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
		x.mu.Lock()
		round := x.rounds[sha256.Sum256([]byte(token))]
		x.mu.Unlock()
		if round == nil {
			http.Error(w, "no open order has this token", http.StatusUnauthorized)
			return
		}
		serve(round, w, request)
	}
}

func (r *Round) serveOrder(w http.ResponseWriter, request *http.Request) {
	http.ServeFile(w, request, r.spool.path(r.address))
}

func (r *Round) takeAnswer(w http.ResponseWriter, request *http.Request) {
	shard, err := strconv.Atoi(request.PathValue("shard"))
	if err != nil || shard < 0 || shard >= r.order.Shards {
		http.Error(w, "the order has no such shard", http.StatusNotFound)
		return
	}
	select {
	case r.uploads <- struct{}{}:
		defer func() { <-r.uploads }()
	default:
		http.Error(w, "too many answers are on their way", http.StatusServiceUnavailable)
		return
	}
	answer, err := openAnswer(request.Body, r.address.of(shard))
	if err == nil {
		err = r.spool.write(answer.address, answer.line, answer.copyBody)
	}
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, ErrForeign), errors.Is(err, ErrVersion):
		http.Error(w, "the answer "+err.Error(), http.StatusUnprocessableEntity)
	case err != nil:
		http.Error(w, "the answer could not be kept", http.StatusInsufficientStorage)
	default:
		r.count(shard)
	}
}

func (r *Round) count(shard int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.answered[shard] {
		return
	}
	if r.answered[shard] = true; len(r.answered) == r.order.Shards {
		close(r.complete)
	}
}
