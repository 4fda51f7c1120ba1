package controllers

import (
	"container/list"
	"slices"
	"sync"
)

// A lane lets so many runs in at once. The namespaces that wait take turns. Each sends its
// oldest and its newest run alternately, so that a latecomer does not wait for all of a
// burst, and no stream of latecomers keeps a run out for ever.
type lane struct {
	mu      sync.Mutex
	free    int
	waiting []*line // the next to be served is first
}

// A line holds one namespace's waiting tickets, oldest first.
type line struct {
	namespace  string
	tickets    list.List
	newestNext bool
}

// A ticket is a place in a lane, or in the wait for one.
type ticket struct {
	admitted chan struct{} // closed once the place is in the lane
	// leave gives up the place. Later calls do nothing.
	leave func()
}

func (t *ticket) isAdmitted() bool {
	select {
	case <-t.admitted:
		return true
	default:
		return false
	}
}

// join returns a ticket, which is admitted already if the lane has room.
func (l *lane) join(namespace string) *ticket {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.waiting, func(w *line) bool { return w.namespace == namespace })
	if i < 0 {
		i, l.waiting = len(l.waiting), append(l.waiting, &line{namespace: namespace})
	}
	mine, t := l.waiting[i], &ticket{admitted: make(chan struct{})}
	place := mine.tickets.PushBack(t)
	t.leave = sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if t.isAdmitted() {
			l.free++
			l.admit()
		} else if mine.tickets.Remove(place); mine.tickets.Len() == 0 {
			l.waiting = slices.DeleteFunc(l.waiting, func(w *line) bool { return w == mine })
		}
	})
	l.admit()
	return t
}

func (l *lane) admit() {
	for ; l.free > 0 && len(l.waiting) > 0; l.free-- {
		next := l.waiting[0]
		place := next.tickets.Front()
		if next.newestNext {
			place = next.tickets.Back()
		}
		next.newestNext = !next.newestNext
		close(next.tickets.Remove(place).(*ticket).admitted)
		if l.waiting = l.waiting[1:]; next.tickets.Len() > 0 {
			l.waiting = append(l.waiting, next)
		}
	}
}
