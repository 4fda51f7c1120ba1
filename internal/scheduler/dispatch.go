package scheduler

import (
	"cmp"
	"slices"
	"time"
)

// tick is how often the queue is looked at while nothing else happens.
const tick = 250 * time.Millisecond

// dispatch starts the queued tasks that fit, and preempts for those that do not.
func (s *Scheduler) dispatch() {
	now, queued := time.Now(), false
	// holders are the running tasks, and those that room is being made for.
	holders := slices.Clone(s.running)
	for t := range s.queue.all() {
		if t.admit == nil {
			continue
		}
		priority := t == s.queue.priority()
		lack := s.lack(t, holders)
		switch {
		case !priority && now.Before(t.notBefore):
		case lack == Running:
			s.start(t, now)
			holders = append(holders, t)
			continue
		case s.preemptFor(t, holders, now) || priority:
			holders = append(holders, t)
		}
		if queued = true; lack != Running {
			t.lacks = lack
		}
		t.enter(t.lacks)
	}
	if !queued {
		s.clock.stop()
	} else if !s.clock.pending() {
		s.clock.set(tick, &s.mu, s.dispatch)
	}
}

func (s *Scheduler) start(t *task, now time.Time) {
	close(t.admit)
	t.admit, t.began = nil, now
	s.running = append(s.running, t)
	s.queue.served(t.Tenant)
	t.enter(Running)
}

// lack is what keeps a task from running beside others, or Running if nothing does.
func (s *Scheduler) lack(t *task, others []*task) State {
	all, own := Resources{Slots: 1, Memory: t.Memory}, 1
	for _, other := range others {
		all.Memory += other.Memory
		if other.idle {
			continue
		}
		if all.Slots++; other.Tenant == t.Tenant {
			own++
		}
	}
	switch {
	case all.Memory > s.capacity.Memory:
		return AwaitingMemory
	case all.Slots > s.capacity.Slots || own >= s.capacity.Slots:
		return AwaitingSlot
	default:
		return Running
	}
}

// preemptFor cancels as few tasks as make room for t, or none if that is not enough.
func (s *Scheduler) preemptFor(t *task, holders []*task, now time.Time) bool {
	var victims, rest []*task
	for _, h := range holders {
		if s.mayPreempt(t, h, holders, now) {
			victims = append(victims, h)
		} else {
			rest = append(rest, h)
		}
	}
	if s.lack(t, rest) != Running {
		return false
	}
	slices.SortStableFunc(victims, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.rank(holders), b.rank(holders)), a.began.Compare(b.began))
	})
	for _, v := range victims {
		if spared := append(rest, v); s.lack(t, spared) == Running { //nolint:gocritic // rest grows only if v is spared.
			rest = spared
		} else {
			v.preempt(s.lack(t, spared))
		}
	}
	return true
}

func (s *Scheduler) mayPreempt(t, victim *task, holders []*task, now time.Time) bool {
	ran := now.Sub(victim.began)
	switch priority := s.queue.priority(); {
	case victim.admit != nil || victim.Delegates:
		return false
	case victim.preempted:
		return true
	case victim == priority:
		return false
	case t == priority:
		return ran >= firstQuantum
	case victim.Tenant == t.Tenant:
		return ran >= t.quantum
	default:
		excess := share(victim.Tenant, holders) - share(t.Tenant, holders)
		return excess > 0 && ran >= t.foreignQuantum || excess > 1 && ran >= firstQuantum
	}
}

// rank is greater for a task that is preempted sooner: one that is ending anyway, then one that only
// waits for another, then those of the tenants that run most.
func (t *task) rank(holders []*task) int {
	switch {
	case t.preempted:
		return len(holders) + 2
	case t.state == AwaitingTask:
		return len(holders) + 1
	default:
		return share(t.Tenant, holders)
	}
}

func share(tenant string, holders []*task) (tasks int) {
	for _, h := range holders {
		if h.Tenant == tenant {
			tasks++
		}
	}
	return tasks
}
