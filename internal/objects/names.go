package objects

import (
	"cmp"
	"strings"
)

const digits = "0123456789"

// compareNames orders names as people do, so that part-9 precedes part-10.
func compareNames(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		restX, restY := strings.TrimLeft(x, digits), strings.TrimLeft(y, digits)
		order := cmp.Compare(x[0], y[0])
		if restX != x && restY != y {
			m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
			order = cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n))
		} else {
			restX, restY = x[1:], y[1:]
		}
		if x, y = restX, restY; order != 0 || (x == "") != (y == "") {
			return cmp.Or(order, cmp.Compare(len(x), len(y)))
		}
	}
	return cmp.Compare(a, b)
}
