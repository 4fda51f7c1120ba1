// Package partition sums a log in partitions, merges the sums in order, and caches them.
//
// A partition is some of a log's objects. The operator's cache and the workers are the same
// mechanism: the cache adds one partition for the objects that are new, and workers sum several
// at once. [Read] takes these steps:
//
//  1. It lists the objects and reads the log's head, which fixes how every partition is summed (head.go).
//  2. It takes from the [SumsCache] the aggregate of the objects that have not changed (update.go).
//     Where some have only grown, their new rows are one more partition (resume.go).
//  3. It assigns the other objects to partitions and sums them (assignment.go), either in this
//     process or by giving a task to an executor (remote.go), whose processes call [Work].
//  4. It merges each partition's sums into the aggregate. If a merge shows that a partition needed to know
//     more of its neighbours, all are summed once more. If they cannot be merged, they are read as one.
//
// A worker's answer is counted against the evaluation's memory before it is read, and checked before it is merged (check.go).
//
// None of those steps knows a family of plans. Each family whose sums can be merged implements
// [Log] in a file of its own: loop.go and decision.go.
package partition
