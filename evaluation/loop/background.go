package loop

import (
	"runtime"
	"sync/atomic"

	"github.com/plangate/plangate/internal/background"
)

// ringSize is the number of batches under way at once. It is fixed, and they are added up
// in order, so the result does not depend on the number of cores.
const ringSize = 8

// onAllCores works on each index below count, in no order.
func onAllCores(count int, work func(i int)) {
	var next atomic.Int64
	var workers background.Group
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				work(i - 1)
			}
		})
	}
	workers.Wait()
}
