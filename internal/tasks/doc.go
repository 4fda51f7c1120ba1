// Package tasks shares a task among processes that may run late, twice or not at all, and
// collects their results. It does not know what the work is.
//
// A [Task] has a number of indexes, as an Indexed Job does, and each index gives one result. Both
// travel in envelopes that carry a digest and plangate's version: through a [Folder] for the CLI's
// split, sum and merge, or over HTTP between the operator's [Exchange] and a worker's [Remote].
//
// Flags, messages, file names and URLs call a task an order, an index a shard, and a result an answer.
package tasks
