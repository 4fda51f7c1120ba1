package shards

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A Folder holds the order that is to be worked, and the answers to it and to earlier
// ones. Any number of processes may write to it at once.
type Folder string

const orderFile = "plangate.order"

// answerFile also matches what a writer that was killed has left.
var answerFile = regexp.MustCompile(`^([0-9a-f]{16}-[0-9]+\.answer|\.unfinished-[A-Z2-7]{26,})$`)

func (f Folder) path(a address) string {
	if a.Shard == wholeOrder {
		return filepath.Join(string(f), orderFile)
	}
	return filepath.Join(string(f), fmt.Sprintf("%.16s-%d.answer", a.Order, a.Shard))
}

// Clear removes the order and the answers, and no other file.
func (f Folder) Clear() error {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if name := entry.Name(); name == orderFile || answerFile.MatchString(name) {
			err = errors.Join(err, os.Remove(filepath.Join(string(f), name)))
		}
	}
	return err
}

// Post makes an order the one to be worked.
func (f Folder) Post(order Order) error { return f.put(order.address(), order.Content) }

// Order returns the order that was posted last.
func (f Folder) Order() (Order, error) {
	file, err := os.Open(f.path(address{Shard: wholeOrder}))
	if err != nil {
		return Order{}, err
	}
	defer file.Close()
	order, err := readOrder(file)
	if err != nil {
		return Order{}, fmt.Errorf("%s %w", file.Name(), err)
	}
	return order, nil
}

// Answer keeps a shard's payload, in place of any earlier one.
func (f Folder) Answer(order Order, shard int, payload []byte) error {
	return f.put(order.address().of(shard), payload)
}

// put gives an envelope its name only once all of it is on the disk.
func (f Folder) put(to address, body []byte) error {
	line, err := seal(to, body)
	if err != nil {
		return err
	}
	// Unlike os.CreateTemp this heeds the umask, since the folder's users may differ.
	file, err := os.Create(filepath.Join(string(f), ".unfinished-"+rand.Text()))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err = file.Write(line); err == nil {
		_, err = file.Write(body)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), f.path(to))
}

// An IncompleteError lists the shards of an order that have no answer fit for use.
type IncompleteError struct {
	// Shards are those that must be worked again, of so many.
	Shards []int
	Of     int
	// Unfit says what is wrong with the answers of those that have one.
	Unfit []error
}

func (e *IncompleteError) Error() string {
	numbers := make([]string, len(e.Shards))
	for i, shard := range e.Shards {
		numbers[i] = strconv.Itoa(shard)
	}
	noun := "shard"
	if len(numbers) > 1 {
		noun = "shards"
	}
	clauses := []string{fmt.Sprintf("%d of %d answers are there, and none for %s %s", e.Of-len(e.Shards), e.Of, noun, strings.Join(numbers, ", "))}
	for _, err := range e.Unfit {
		clauses = append(clauses, err.Error())
	}
	return strings.Join(clauses, "; ")
}

func (e *IncompleteError) Unwrap() []error { return e.Unfit }

func (e *IncompleteError) add(shard int, err error) {
	e.Shards = append(e.Shards, shard)
	if !errors.Is(err, fs.ErrNotExist) {
		e.Unfit = append(e.Unfit, err)
	}
}

// Collect calls take as Crew.Do does, with one payload in memory at a time. Unless every
// shard has an answer fit for use, its error is an *IncompleteError.
func (f Folder) Collect(order Order, take func(shard int, payload []byte) error) error {
	all, lacking := order.address(), &IncompleteError{Of: order.Shards}
	for shard := range order.Shards {
		if err := f.read(all.of(shard), func(e envelope) error { return e.copyBody(io.Discard) }); err != nil {
			lacking.add(shard, err)
		}
	}
	if len(lacking.Shards) > 0 {
		return lacking
	}
	for shard := range order.Shards {
		var payload []byte
		// A shard that ran twice may have replaced its answer, so that is checked again.
		if err := f.read(all.of(shard), func(e envelope) (err error) {
			payload, err = e.body()
			return err
		}); err != nil {
			lacking.add(shard, err)
			return lacking
		}
		if err := take(shard, payload); err != nil {
			return err
		}
	}
	return nil
}

func (f Folder) read(answer address, use func(envelope) error) error {
	file, err := os.Open(f.path(answer))
	if err != nil {
		return err
	}
	defer file.Close()
	e, err := openAnswer(file, answer)
	if err == nil {
		err = use(e)
	}
	if err != nil {
		return fmt.Errorf("%s %w", file.Name(), err)
	}
	return nil
}
