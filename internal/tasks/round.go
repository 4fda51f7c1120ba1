package shards

import (
	"errors"
	"os"
	"sync"
)

// A Round is an order on offer, and the payloads so far. They wait on the disk in files
// without names, so that a process that is killed leaves none behind.
type Round struct {
	// Token admits its bearer to this round.
	Token string

	exchange        *Exchange
	address         address
	header, content []byte
	// uploads bounds the unfinished answers on the disk.
	uploads  chan struct{}
	complete chan struct{}

	mu sync.Mutex
	// answers has each shard's first, and is nil once the round is closed.
	answers map[int]*os.File
}

// keep checks an answer, and counts it unless its shard has one.
func (r *Round) keep(answer envelope) error {
	file, err := os.CreateTemp("", "plangate-answer-")
	if err != nil {
		return err
	}
	if err = os.Remove(file.Name()); err == nil {
		err = answer.copyBody(file)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || r.answers == nil || r.answers[answer.Shard] != nil {
		return errors.Join(err, file.Close())
	}
	if r.answers[answer.Shard] = file; len(r.answers) == r.address.Shards {
		close(r.complete)
	}
	return nil
}

// Complete is closed once every shard has an answer.
func (r *Round) Complete() <-chan struct{} { return r.complete }

// Answered reports whether a shard has an answer.
func (r *Round) Answered(shard int) bool { return r.answer(shard) != nil }

func (r *Round) answer(shard int) *os.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.answers[shard]
}

// Collect calls take as Crew.Do does, with one payload in memory at a time. The round must be complete.
func (r *Round) Collect(take func(shard int, payload []byte) error) error {
	for shard := range r.address.Shards {
		file := r.answer(shard)
		info, err := file.Stat()
		if err != nil {
			return err
		}
		payload := make([]byte, info.Size())
		if _, err := file.ReadAt(payload, 0); err != nil {
			return err
		}
		if err := take(shard, payload); err != nil {
			return err
		}
	}
	return nil
}

// Close makes the token worthless, and drops the answers.
func (r *Round) Close() {
	r.exchange.withdraw(r)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.answers {
		_ = file.Close() // Nothing more is read from it.
	}
	r.answers = nil
}
