package loop

import (
	"context"
	"sync"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/check"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Cache keeps what has been summed of one log, so that further plans, costs and methods need no
// further pass over it. The weighted methods still scan for their weights, and each horizon and its
// cost have sums of their own. The zero value is ready, and safe for concurrent use.
type Cache struct {
	sources      memo[sums.Source]
	summaries    memo[*sums.Summary]
	loggerChecks memo[*LoggerCheck]
	memories     memo[*replay.Memory]
	plants       memo[*replay.Plant]
}

// A memo computes each key's value once. It keeps no failure.
type memo[V sums.Source | *sums.Summary | *LoggerCheck | *replay.Memory | *replay.Plant] struct {
	mutex  sync.Mutex
	values map[string]V
}

func (m *memo[V]) get(key string, compute func() (V, error)) (V, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if value, ok := m.values[key]; ok {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		if m.values == nil {
			m.values = map[string]V{}
		}
		m.values[key] = value
	}
	return value, err
}

// open is the log's source, whose head is read once.
func (c *Cache) open(ctx context.Context, p Problem, log evaluation.Log) (sums.Source, error) {
	l := p.storedLayout()
	s, err := c.sources.get(sums.SourceKey(p.Columns(), l), func() (sums.Source, error) { return sums.Open(ctx, log, p.Columns(), l) })
	return s.Reopened(log, l, p.footprint().Allowance()), err
}

// summarise sums a log once for each spec.
func (c *Cache) summarise(ctx context.Context, spec *sums.Spec) (*sums.Summary, error) {
	return c.summaries.get(spec.Key(), func() (*sums.Summary, error) { return sums.Summarise(ctx, spec) })
}

// checkLogger tests a log's logger once.
func (c *Cache) checkLogger(ctx context.Context, s sums.Source, seen model.Layout, dithers int) (*LoggerCheck, error) {
	return c.loggerChecks.get(sums.SourceKey(s.Columns, s.Layout), func() (*LoggerCheck, error) {
		result, err := check.Logger(ctx, s, seen, dithers)
		return (*LoggerCheck)(result), err
	})
}
