package logs

import (
	"math"
	"strconv"
	"time"
)

// A cell is a text, or a typed format's finite number. The zero value is an empty cell, or null.
type cell struct {
	text     string
	number   float64
	isNumber bool
}

// textCell is read as a cell of CSV would be. It suits booleans, JSON arrays and integers past 2^53 too.
func textCell(text string) cell { return cell{text: text} }

// numberCell spells out NaN and the infinities, which are treated as those words are.
func numberCell(x float64) cell {
	if !isFinite(x) {
		return textCell(spell(x))
	}
	return cell{number: x, isNumber: true}
}

func (c *cell) isEmpty() bool { return c.text == "" && !c.isNumber }

func spell(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func unixSeconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }
