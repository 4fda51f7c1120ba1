package shards

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plangate/plangate/internal/release"
)

var three = Order{Content: []byte("sum\nthese"), Shards: 3}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func payloadOf(shard int) []byte { return fmt.Appendf(nil, "sums\nof %d", shard) }

func answered(t *testing.T, order Order) Folder {
	t.Helper()
	f := Folder(t.TempDir())
	must(t, f.Post(order))
	for shard := range order.Shards {
		must(t, f.Answer(order, shard, payloadOf(shard)))
	}
	return f
}

func wantEachOnce(t *testing.T, collect func(func(int, []byte) error) error) {
	t.Helper()
	var taken []int
	must(t, collect(func(shard int, payload []byte) error {
		if taken = append(taken, shard); !bytes.Equal(payload, payloadOf(shard)) {
			t.Errorf("shard %d has %q", shard, payload)
		}
		return nil
	}))
	if !slices.Equal(taken, []int{0, 1, 2}) {
		t.Errorf("took shards %v", taken)
	}
}

func wantLacking(t *testing.T, f Folder, shard int) error {
	t.Helper()
	err := f.Collect(three, func(int, []byte) error {
		t.Error("a payload was taken")
		return nil
	})
	if lacking, ok := errors.AsType[*IncompleteError](err); !ok || !slices.Equal(lacking.Shards, []int{shard}) {
		t.Fatalf("got %v, want shard %d to be lacking", err, shard)
	}
	return err
}

func TestAShardThatRanManyTimesAtOnceCountsOnce(t *testing.T) {
	f := answered(t, three)
	var again sync.WaitGroup
	for range 8 {
		again.Go(func() {
			if err := f.Answer(three, 1, payloadOf(1)); err != nil {
				t.Error(err)
			}
		})
	}
	wantEachOnce(t, func(take func(int, []byte) error) error { return f.Collect(three, take) })
	again.Wait()
}

func TestNothingIsTakenWhileAnAnswerIsUnfit(t *testing.T) {
	read := func(order Order, shard int) []byte {
		content, err := os.ReadFile(answered(t, order).path(order.address().of(shard)))
		must(t, err)
		return content
	}
	good := read(three, 2)
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"empty":           {nil, ErrDamaged},
		"cut short":       {good[:len(good)-1], ErrDamaged},
		"written twice":   {slices.Concat(good, good), ErrDamaged},
		"no envelope":     {bytes.Repeat([]byte("x"), 5000), ErrDamaged},
		"too large":       {bytes.Replace(good, []byte(`"size":9`), fmt.Append(nil, `"size":`, MaxPayload+1), 1), ErrDamaged},
		"another shard":   {read(three, 1), ErrForeign},
		"another order":   {read(Order{Content: []byte("other"), Shards: 3}, 2), ErrForeign},
		"the order":       {read(three, wholeOrder), ErrForeign},
		"another release": {bytes.Replace(good, []byte(release.Version()), []byte("0.0.1"), 1), ErrVersion},
		"another format":  {[]byte(`{"format":2,"size":"9"}` + "\n"), ErrVersion},
	} {
		t.Run(name, func(t *testing.T) {
			f := answered(t, three)
			must(t, os.WriteFile(f.path(three.address().of(2)), c.content, 0o600))
			if err := wantLacking(t, f, 2); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

func TestAChangeOfAnyByteIsNoticed(t *testing.T) {
	f := answered(t, three)
	for _, shard := range []int{1, wholeOrder} {
		path := f.path(three.address().of(shard))
		good, err := os.ReadFile(path)
		must(t, err)
		for i := range good {
			bad := bytes.Clone(good)
			bad[i] ^= 0x80
			must(t, os.WriteFile(path, bad, 0o600))
			if shard != wholeOrder {
				// A misspelt "survey" reads as false, which is what it was.
				if !bytes.Contains(good[max(0, i-5):min(i+6, len(good))], []byte("survey")) {
					_ = wantLacking(t, f, shard)
				}
			} else if order, err := f.Order(); err == nil && order.ID() != three.ID() {
				t.Errorf("byte %d makes another order", i)
			}
		}
	}
}

func TestClearingLeavesOtherFiles(t *testing.T) {
	f := answered(t, three)
	must(t, os.WriteFile(filepath.Join(string(f), "my.answer"), nil, 0o600))
	must(t, f.Clear())
	if left, _ := os.ReadDir(string(f)); len(left) != 1 || left[0].Name() != "my.answer" {
		t.Errorf("left %v", left)
	}
}

func offered(t *testing.T, x *Exchange, order Order) (*Round, Remote) {
	t.Helper()
	server := httptest.NewServer(x.Handler())
	t.Cleanup(server.Close)
	round, err := x.Offer(order)
	must(t, err)
	t.Cleanup(round.Close)
	return round, Remote{server.Client(), server.URL, round.Token}
}

func TestARoundIsCompleteOnlyWithEveryShard(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	round, remote := offered(t, &Exchange{}, three)
	order, err := remote.Order(t.Context())
	must(t, err)
	for _, shard := range []int{2, 0, 2, 2} {
		must(t, remote.Answer(t.Context(), order, shard, payloadOf(shard)))
	}
	select {
	case <-round.Complete():
		t.Fatal("complete without shard 1")
	default:
	}
	for range 2 {
		must(t, remote.Answer(t.Context(), order, 1, payloadOf(1)))
	}
	<-round.Complete()
	wantEachOnce(t, round.Collect)
	if named, _ := os.ReadDir(scratch); len(named) > 0 {
		t.Errorf("a kill would leave %v", named)
	}
}

func TestATokenIsGoodOnlyForItsOwnOpenRound(t *testing.T) {
	var x Exchange
	round, remote := offered(t, &x, three)
	_, other := offered(t, &x, Order{Content: []byte("other"), Shards: 3})
	without := Remote{remote.Client, remote.URL, ""}
	_, fetching := without.Order(t.Context())
	for name, err := range map[string]error{
		"an order without a token":  fetching,
		"an answer without a token": without.Answer(t.Context(), three, 0, nil),
		"another round's token":     other.Answer(t.Context(), three, 0, nil),
		"a shard past the last":     remote.Answer(t.Context(), three, 3, nil),
	} {
		if !errors.Is(err, ErrRefused) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	round.Close()
	if err := remote.Answer(t.Context(), three, 0, nil); !errors.Is(err, ErrRefused) || round.Answered(0) {
		t.Errorf("a closed round: got %v", err)
	}
}

func TestADamagedUploadIsNotKept(t *testing.T) {
	round, remote := offered(t, &Exchange{}, three)
	line, err := seal(three.address().of(0), payloadOf(0))
	must(t, err)
	_, err = remote.request(t.Context(), http.MethodPut, "/answers/0", strings.NewReader(string(line)+"sums\nof 9"))
	if !errors.Is(err, ErrRefused) || round.Answered(0) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	for _, order := range []Order{{}, {Shards: MaxShards + 1}, {Content: make([]byte, MaxContent+1), Shards: 1}} {
		if err := Folder(t.TempDir()).Post(order); err == nil {
			t.Errorf("took %d bytes in %d shards", len(order.Content), order.Shards)
		}
	}
}
