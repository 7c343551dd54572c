package top

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOfEqualsSortingEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		items, limit := make([]int, random.IntN(200)), Limit(random.IntN(12))
		for i := range items {
			items[i] = random.IntN(60)
		}
		want := First(slices.Sorted(slices.Values(items)), limit)
		if got := Of(items, limit, cmp.Compare); !slices.Equal(got.Items, want.Items) || got.LeftOut != want.LeftOut {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
