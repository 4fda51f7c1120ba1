package partition

import (
	"slices"
	"testing"

	"github.com/plangate/plangate/internal/objects"
)

func TestPartitionsAreEvenAndInOrder(t *testing.T) {
	for _, c := range []struct {
		sizes []int64
		count int
		want  []int
	}{
		{[]int64{5, 5, 5, 5, 5, 5, 5, 5}, 4, []int{2, 2, 2, 2}},
		{[]int64{90, 1, 1, 1, 1}, 3, []int{1, 2, 2}},
		{[]int64{1, 1, 90}, 3, []int{1, 1, 1}},
		{[]int64{-1, -1}, 8, []int{1, 1}},
	} {
		var listing []objects.Entry
		for _, size := range c.sizes {
			listing = append(listing, objects.Entry{Size: size})
		}
		var got []int
		for _, s := range divide(listing, c.count) {
			got = append(got, len(s.Objects))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%d in %d partitions: %d objects each, want %d", c.sizes, c.count, got, c.want)
		}
	}
}
