package loop

import (
	"context"
	"fmt"
	"sync"

	"github.com/plangate/plangate/evaluation"
)

// A Cache keeps what has been summed of one log, so that further plans, costs and methods need no
// further pass over it. The weighted methods still scan for their weights, and each horizon and its
// cost have sums of their own. The zero value is ready, and safe for concurrent use.
type Cache struct {
	sources      memo[source]
	summaries    memo[*summary]
	loggerChecks memo[*LoggerCheck]
}

// A memo computes each key's value once. It keeps no failure.
type memo[V source | *summary | *LoggerCheck] struct {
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
func (c *Cache) open(ctx context.Context, p Problem, log evaluation.Log) (source, error) {
	l := p.storedLayout()
	l.targets = 0
	key := fmt.Sprintf("%q %v", p.Columns(), l)
	s, err := c.sources.get(key, func() (source, error) { return open(ctx, p, log) })
	s.allowance = p.footprint().allowance()
	if s.key, s.cache, s.layout, s.log = key, c, p.storedLayout(), log; s.short {
		s.log = s.head
	}
	return s, err
}

// summary is the source summed by a recipe, once. A pilot follows from the rest of the recipe, and is
// made only if there is no summary yet.
func (s source) summary(ctx context.Context, r *Recipe) (*summary, error) {
	if s.summer != nil {
		tally, err := s.summer(ctx, r)
		if err != nil {
			return nil, err
		}
		return tally.summary(r)
	}
	return s.cache.summaries.get(r.Key(), func() (*summary, error) { return summarise(ctx, s, r.ready()) })
}
