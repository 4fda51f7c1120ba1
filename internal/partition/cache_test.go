package partition

import (
	"context"
	"fmt"
	"testing"
)

func TestACacheStaysWithinItsCapacity(t *testing.T) {
	cache := NewSumsCache(1000)
	fill := func(key string, size int, cheap bool) (had bool) {
		if err := cache.update(t.Context(), key, func(e *entry) error {
			had, e.whole, e.cheap = e.whole != nil, &aggregate{size: size}, cheap
			return nil
		}); err != nil || cache.Bytes() > 1000 {
			t.Fatalf("error %v, and %d bytes", err, cache.Bytes())
		}
		return had
	}
	fill("long", 400, false)
	for i := range 5 {
		fill(fmt.Sprint("short", i), 200, true)
	}
	if fill("huge", 2000, false); cache.Bytes() > 404+250 {
		t.Errorf("the short logs take %d bytes", cache.Bytes()-404)
	}
	if !fill("long", 400, false) || !fill("short4", 200, true) || fill("short0", 200, true) || fill("huge", 2000, false) {
		t.Error("the wrong sums were kept")
	}
}

func TestAWaitForAnotherScanCanBeCalledOff(t *testing.T) {
	cache := NewSumsCache(1000)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := cache.update(t.Context(), "log", func(*entry) error {
		return cache.update(ctx, "log", func(*entry) error { return nil })
	})
	if err == nil {
		t.Error("two scans ran at once")
	}
}
