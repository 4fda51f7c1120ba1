package logs

import "time"

// A cell is a value from a typed format. The zero value is an empty cell, or null.
type cell struct {
	kind   cellKind
	text   string
	number float64
}

type cellKind uint8

const (
	textKind cellKind = iota
	numberKind
	timeKind
)

// textCell is read as a cell of CSV would be. It suits booleans, JSON arrays and integers past 2^53 too.
func textCell(text string) cell { return cell{text: text} }

// numberCell is empty if x is NaN.
func numberCell(x float64) cell { return cell{kind: numberKind, number: x} }

func unixSeconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }
