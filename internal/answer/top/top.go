// Package top owns the list that is cut to its first items and knows how many it left out.
package top

import "slices"

// A List is the first items of a longer one.
type List[T any] struct {
	Items   []T `json:"items"`
	LeftOut int `json:"left_out"`
}

// A Limit is how many items a user asked for.
type Limit int

// Two limits are not counts.
const (
	Usual Limit = -1 // each list's own
	All   Limit = 0
)

// Or returns the limit, or usual if none was asked for.
func (l Limit) Or(usual Limit) Limit {
	if l == Usual {
		return usual
	}
	return l
}

// Of keeps the first items in some order. It moves the others about.
func Of[T any](items []T, limit Limit, compare func(a, b T) int) List[T] {
	n := int(limit)
	if n <= 0 || n >= len(items)/8 {
		slices.SortFunc(items, compare)
		return First(items, limit)
	}
	// Nearly all of a long list come after the first few, which one comparison tells.
	slices.SortFunc(items[:n], compare)
	for i := n; i < len(items); i++ {
		if compare(items[i], items[n-1]) < 0 {
			items[i], items[n-1] = items[n-1], items[i]
			slices.SortFunc(items[:n], compare)
		}
	}
	return First(items, limit)
}

// First keeps the first of items that are in order.
func First[T any](items []T, limit Limit) List[T] {
	kept := len(items)
	if limit > 0 {
		kept = min(kept, int(limit))
	}
	return List[T]{append([]T{}, items[:kept]...), len(items) - kept}
}
