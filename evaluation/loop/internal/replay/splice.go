package replay

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// Before a unit's first row, a controller runs for about settlingSteps on the unit's own first rows, so that its memory
// is what it would long have been. It stops where the next spliceRows are most like the unit's first.
const settlingSteps, spliceRows = 2000, 8

// splicesOf has that stop for each unit's first row with an action.
func splicesOf(rows *sums.Rows) map[int]int {
	splices, unit := map[int]int{}, 0
	for row, place := range rows.Places {
		if place.Acted && (len(splices) == 0 || place.Unit != unit) {
			splices[row], unit = spliceOf(rows, row), place.Unit
		}
	}
	return splices
}

func spliceOf(rows *sums.Rows, first int) int {
	end := first
	for end < min(rows.Len(), first+settlingSteps) && rows.Places[end].Unit == rows.Places[first].Unit {
		end++
	}
	splice, least := end, math.Inf(1)
	for row := (first + end) / 2; row > first && row+spliceRows <= end; row++ {
		distance := 0.0
		for _, values := range rows.Columns {
			distance += floats.Distance(values[first:][:spliceRows], values[row:][:spliceRows], 1)
		}
		if distance < least {
			splice, least = row, distance
		}
	}
	return splice
}
