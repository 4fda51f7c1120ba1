package evaluation_test

import (
	"reflect"
	"testing"

	"github.com/plangate/plangate/evaluation"
)

func TestAShortTableIsZeroPastItsEnd(t *testing.T) {
	var total evaluation.Sums
	total.Add(1, evaluation.Sums{{9, 9, 9, 9}})
	total.Reset()
	for _, table := range [][]float64{{1}, {1, 2, 3}, {1, 2}} {
		total.Add(2, evaluation.Sums{table})
	}
	if want := (evaluation.Sums{{6, 8, 6}}); !reflect.DeepEqual(total, want) {
		t.Errorf("got %v, want %v", total, want)
	}
}

func TestAddingToAStretchInPlaceIsAddingToTheGroups(t *testing.T) {
	inPlace, added := evaluation.Groups{Limit: 4}, evaluation.Groups{Limit: 4}
	for key := range int64(21) {
		stretch := inPlace.At(key, 2)
		stretch.Table(1, 1)[0] += float64(key)
		added.Add(key, evaluation.Sums{nil, {float64(key)}})
	}
	if !reflect.DeepEqual(inPlace.List(), added.List()) {
		t.Errorf("got %v, want %v", inPlace.List(), added.List())
	}
}
