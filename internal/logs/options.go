package logs

import "time"

// Options say how the files of any kind of log are read. The zero value suits an ordinary
// file. Messages call each by the field of a PlanEvaluation that is named here.
type Options struct {
	// Format (logs.format) is CSV, TSV, JSONLines, Parquet or VowpalWabbit. If it is empty,
	// each object's name says, or else its first bytes. Compression needs no option.
	Format string
	// Rename (logs.columns.rename) maps a wanted name to the file's.
	Rename map[string]string
	// Since and Until (logs.since, logs.until), unless zero, keep the rows with Since <= time < Until.
	// The others count in Skipped.OutOfRange. They need dates or Unix times.
	Since, Until time.Time
	// Header (logs.header) names the columns of CSV files that have no header.
	Header []string
	// DateOrder (logs.dateOrder) settles dates such as 01/02/2027. Without it they are refused.
	DateOrder DateOrder
	// Duplicates (logs.duplicates) settles two rows for one time in one run of a loop's log.
	// Without it they are refused. Those left out count in Skipped.Duplicate.
	Duplicates Duplicates
}

// A DateOrder says how to read a date whose year comes last.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "DayFirst"
	MonthFirst DateOrder = "MonthFirst"
)

// Duplicates says which of several rows for one time to keep, in the order of objects and rows.
type Duplicates string

// The rows to keep.
const (
	KeepFirst Duplicates = "KeepFirst"
	KeepLast  Duplicates = "KeepLast"
)
