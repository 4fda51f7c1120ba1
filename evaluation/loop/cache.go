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
	if s.key, s.cache, s.layout, s.log = key, c, p.storedLayout(), log; s.short {
		s.log = s.head
	}
	return s, err
}

// summary is the source summed by a recipe, once. A pilot follows from the rest of the recipe, and is
// made only if there is no summary yet.
func (s source) summary(ctx context.Context, r recipe, pilot func() *pilot) (*summary, error) {
	key := fmt.Sprint(s.key, s.clamp, r.view, r.features, r.timelineHistory, pilot != nil, r.horizon)
	if r.horizon > 0 {
		key += fmt.Sprint(cells(r.cost.curve), r.cost.slopes)
	}
	return s.cache.summaries.get(key, func() (*summary, error) {
		if pilot != nil {
			r.pilot = pilot()
		}
		return summarise(ctx, s, r)
	})
}
