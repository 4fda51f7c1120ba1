// Package scheduler shares processors and memory among the tasks of many tenants. A task's
// memory is known beforehand, and its length is not.
//
// A task starts once there is a slot for it and its memory fits. While it blocks in [WaitForIO] or
// [WaitForTask] it keeps its memory, and gives up its slot. When there is no room, a waiting task
// preempts those that have run for longer than it is expected to take, in its own tenant or in one
// that runs more tasks. Of a tenant that runs two more, it preempts any that has had a second.
// A task that is preempted is cancelled and later started again, so work is lost only when another
// task needs the room.
//
// One task at a time has priority: it is never preempted, and may preempt any other. Priority
// goes round the tenants, each time to the oldest task, so every task finishes in the end.
package scheduler
