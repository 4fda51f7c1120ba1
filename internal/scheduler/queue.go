package scheduler

import (
	"iter"
	"slices"
)

// A fairQueue has every task that is not done, running or not, by tenant.
type fairQueue struct {
	// tasks has each tenant's, oldest first.
	tasks map[string][]*task
	// The tenants take turns at starting a task, and at having priority. The next is first.
	toStart, toLead []string
}

func (q *fairQueue) of(tenant string) []*task { return q.tasks[tenant] }

func (q *fairQueue) add(t *task) {
	if q.tasks == nil {
		q.tasks = map[string][]*task{}
	}
	if q.tasks[t.Tenant] == nil {
		q.toStart, q.toLead = slices.Insert(q.toStart, 0, t.Tenant), append(q.toLead, t.Tenant)
	}
	q.tasks[t.Tenant] = append(q.tasks[t.Tenant], t)
}

func (q *fairQueue) remove(t *task) {
	if t == q.priority() {
		q.toLead = append(q.toLead[1:], t.Tenant)
	}
	if q.tasks[t.Tenant] = without(q.tasks[t.Tenant], t); len(q.tasks[t.Tenant]) == 0 {
		delete(q.tasks, t.Tenant)
		q.toStart, q.toLead = without(q.toStart, t.Tenant), without(q.toLead, t.Tenant)
	}
}

// priority is the task that has priority, or nil if there are none.
func (q *fairQueue) priority() *task {
	if len(q.toLead) == 0 {
		return nil
	}
	return q.tasks[q.toLead[0]][0]
}

// served sends a tenant that has started a task to the back.
func (q *fairQueue) served(tenant string) { q.toStart = append(without(q.toStart, tenant), tenant) }

// all yields the task with priority, and then one of each tenant in turn. A tenant's newest go
// first, so that a latecomer does not wait for all of a burst; priority serves its oldest.
func (q *fairQueue) all() iter.Seq[*task] {
	return func(yield func(*task) bool) {
		first := q.priority()
		if first == nil || !yield(first) {
			return
		}
		tenants := slices.Clone(q.toStart)
		for round := 1; len(tenants) > 0; round++ {
			for _, tenant := range tenants {
				if t := q.tasks[tenant][len(q.tasks[tenant])-round]; t != first && !yield(t) {
					return
				}
			}
			tenants = slices.DeleteFunc(tenants, func(tenant string) bool { return len(q.tasks[tenant]) == round })
		}
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
