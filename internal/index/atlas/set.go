package atlas

import (
	"maps"
	"slices"
)

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// only returns the member of a set of one, and else "".
func (s set) only() string {
	if len(s) != 1 {
		return ""
	}
	return s.sorted()[0]
}

func (s set) meets(other set) bool {
	for item := range s {
		if other[item] {
			return true
		}
	}
	return false
}

// sets is a set for each key.
type sets[K comparable] map[K]set

func (s sets[K]) add(key K, item string) {
	if s[key] == nil {
		s[key] = set{}
	}
	s[key][item] = true
}

// A partition joins items into groups. It maps an item to another of its group.
type partition[T comparable] map[T]T

// groupOf returns the item that stands for a group. Which that is depends on the order of joining.
func (p partition[T]) groupOf(item T) T {
	next, isJoined := p[item]
	if !isJoined {
		return item
	}
	p[item] = p.groupOf(next)
	return p[item]
}

func (p partition[T]) join(a, b T) {
	a, b = p.groupOf(a), p.groupOf(b)
	if a != b {
		p[a] = b
	}
}
