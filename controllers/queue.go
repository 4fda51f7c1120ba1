package controllers

import (
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
)

// newNamespaceQueue returns a controller's work queue in which the namespaces take turns, so that
// a burst in one keeps no other's pass standing. Its signature is controller-runtime's.
func newNamespaceQueue(name string, limiter workqueue.TypedRateLimiter[ctrl.Request]) workqueue.TypedRateLimitingInterface[ctrl.Request] {
	queue := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[ctrl.Request]{Name: name, Queue: &roundRobin{waiting: map[string][]ctrl.Request{}}})
	delaying := workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[ctrl.Request]{Name: name, Queue: queue})
	return workqueue.NewTypedRateLimitingQueueWithConfig(limiter, workqueue.TypedRateLimitingQueueConfig[ctrl.Request]{DelayingQueue: delaying})
}

// roundRobin is the order of a work queue, which guards it.
type roundRobin struct {
	// namespaces has those that wait, the next to be served first.
	namespaces []string
	waiting    map[string][]ctrl.Request
	length     int
}

func (q *roundRobin) Touch(ctrl.Request) {}

func (q *roundRobin) Len() int { return q.length }

func (q *roundRobin) Push(request ctrl.Request) {
	if len(q.waiting[request.Namespace]) == 0 {
		q.namespaces = append(q.namespaces, request.Namespace)
	}
	q.waiting[request.Namespace] = append(q.waiting[request.Namespace], request)
	q.length++
}

func (q *roundRobin) Pop() ctrl.Request {
	namespace := q.namespaces[0]
	line := q.waiting[namespace]
	q.namespaces, q.length = q.namespaces[1:], q.length-1
	if delete(q.waiting, namespace); len(line) > 1 {
		q.namespaces, q.waiting[namespace] = append(q.namespaces, namespace), line[1:]
	}
	return line[0]
}
