// Package rowblock is a log of decisions column by column, which is much quicker to sum than row by row.
//
// It is for those who write a reader of large logs: see decision.BlockLog. It also has the limits on a
// log's size, and the names that an evaluation.RowError gives to the fields of a row.
package rowblock
