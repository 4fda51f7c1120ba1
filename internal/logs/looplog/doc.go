// Package looplog reads the log of a control loop, as blocks of consecutive steps.
//
// A [Log] takes ordered rows through three stages. A filter drops the rows that are filtered out, and remembers where
// they were. A deduplicator drops those that repeat a time. A segmenter finds the step, and cuts the rest into blocks
// wherever a unit, an episode, a gap or a skipped row means that one row does not follow from the last.
//
// A log can also be read in partitions, which share the clock from [Log.ReadHead]. [Log.ReadPartition] records where
// each unit's rows begin and end. A [MergeState] takes each such first row through the same stages, from where the
// partition before left them, so the result is that of one scan.
package looplog
