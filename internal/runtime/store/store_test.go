package store

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table[int]
	want := map[[2]int32]int{}
	for i := range 20_000 {
		pair := [2]int32{random.Int32N(100) - 1, random.Int32N(100)}
		got, found := table.Get(Pair(pair[0], pair[1]))
		if value, ok := want[pair]; got != value || found != ok {
			t.Fatalf("%v gives %d, %v; want %d, %v", pair, got, found, value, ok)
		}
		if !found {
			want[pair] = table.Add(Pair(pair[0], pair[1]), i)
		}
	}
	if table.Len() != len(want) {
		t.Errorf("the table holds %d values, want %d", table.Len(), len(want))
	}
}

func TestFindTellsEqualHashesApart(t *testing.T) {
	var table Table[int]
	for i := range 200 {
		table.Add(Key(i%2), i)
	}
	for i := range 210 {
		if got, ok := table.Find(Key(i%2), func(v int) bool { return v == i }); ok != (i < 200) || ok && got != i {
			t.Errorf("looking for %d gives %d, %v", i, got, ok)
		}
	}
}

func TestSlabListsDoNotOverlap(t *testing.T) {
	var slab Slab[int]
	var lists [][]int
	for n := range 2 * maxBlock {
		lists = append(lists, slab.Clone(slices.Repeat([]int{n}, n%(maxBlock+10))))
	}
	for _, list := range lists {
		_ = append(list, -1)
	}
	for n, list := range lists {
		if !slices.Equal(list, slices.Repeat([]int{n}, n%(maxBlock+10))) {
			t.Fatalf("list %d has become %v", n, list)
		}
	}
}
