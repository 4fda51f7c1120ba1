// Package logs turns the bytes of a source into ordered rows, for every family of evaluation.
//
// A [Reader] holds a snapshot of the source. Each scan parses its objects, each by its format, and gives
// the rows to a [Stage]. Rows must come unit after unit, episode after episode, and by time. If a stage finds that
// they do not, the reader sorts them and starts again. A whole scan ends in a [Summary].
//
// Some of a log's objects can be read by themselves, as a partition. [PartitionStats] are what every family
// keeps of one, and [ErrNotMergeable] says that partitions must be read as one after all. A partition may
// also be the rows that were appended to an object after a format.Bookmark: see [Reader.Resume].
//
// Each package here imports only those below it:
//
//	looplog, decisionlog   the stages that make one family's blocks, and how its partitions merge
//	logs                   the reader, and the table of formats
//	pivot                  the steps of a table with a row for each reading
//	format/csv, ...        one format each
//	format, extsort        what formats share, from a header to a batch of rows; the external sort
//	table, cells           rows and their order; numbers, times and labels
//
// A new format is a folder in format, and a line in formats.go. A new family is a package beside looplog,
// which gives a reader its format.Selection and its stages. Package logtest has what their tests share.
package logs
