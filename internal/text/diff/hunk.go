package diff

import (
	"slices"
	"strings"
)

// A Hunk is an edit from its first changed line to its last, with the line on each side of that,
// where the edit had one. A line that stays between two changes may be both removed and added.
type Hunk struct{ Above, Removed, Added, Below []string }

// Between returns the hunk that makes after of before.
func Between(before, after string) (h Hunk) {
	if before != "" {
		h.Removed = strings.Split(strings.TrimSuffix(before, "\n"), "\n")
	}
	if after != "" {
		h.Added = strings.Split(strings.TrimSuffix(after, "\n"), "\n")
	}
	for len(h.Removed) > 0 && len(h.Added) > 0 && h.Removed[0] == h.Added[0] {
		h.Above, h.Removed, h.Added = h.Removed[:1], h.Removed[1:], h.Added[1:]
	}
	for len(h.Removed) > 0 && len(h.Added) > 0 && h.Removed[len(h.Removed)-1] == h.Added[len(h.Added)-1] {
		h.Below, h.Removed, h.Added = h.Removed[len(h.Removed)-1:], h.Removed[:len(h.Removed)-1], h.Added[:len(h.Added)-1]
	}
	return h
}

func (h Hunk) equals(other Hunk) bool {
	return slices.Equal(h.Above, other.Above) && slices.Equal(h.Removed, other.Removed) &&
		slices.Equal(h.Added, other.Added) && slices.Equal(h.Below, other.Below)
}
