// Package memorytest measures the memory that some work holds.
package memorytest

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/plangate/plangate/evaluation/memory"
)

// Peak returns the most bytes that work adds to the live heap, and the most that it borrows from a
// reserve without a limit. Nothing else may run meanwhile.
func Peak(ctx context.Context, work func(context.Context)) (held, borrowed int) {
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	runtime.GC()
	runtime.GC() // Pools are emptied in two steps.
	before, reserve := live(), memory.NewReserve(1<<30)
	ctx, stop := context.WithCancel(ctx)
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(200 * time.Microsecond) {
			held, borrowed = max(held, live()-before), max(borrowed, reserve.Lent())
		}
	})
	defer sampling.Wait()
	defer stop()
	work(memory.WithReserve(ctx, reserve))
	return //nolint:nakedret // The sampler sets both until it is waited for.
}

func live() int {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
