package diff

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// balance counts how many more times each line is added than removed.
func balance(h Hunk) bag {
	counts := bag{}
	for _, line := range h.Added {
		counts[line]++
	}
	for _, line := range h.Removed {
		counts[line]--
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}

func FuzzEdit(f *testing.F) {
	f.Add("a\nlimit := 5\nb\n", "a\nlimit := 10 // more\nb\n")
	f.Add("", "-x\n+y\n@@\n")
	f.Add("a b", "b a")
	f.Add("a\nb\nc\nd\ne\nf", "a\nB\nc\nd\ne\nF\ng")
	f.Fuzz(func(t *testing.T, before, after string) {
		if sum := OfEdit(before, after) + OfEdit(after, before); sum != 0 {
			t.Errorf("an edit and its undoing add up to %d", sum)
		}
		h := Between(before, after)
		shown := h.Show(uncut)
		if read := Parse(shown); !maps.Equal(balance(read), balance(h)) || !slices.Equal(read.Above, h.Above) || !slices.Equal(read.Below, h.Below) {
			t.Errorf("%q is read back as %q", h, read)
		}
		net := h.Net()
		changesCode := bag{}.add(net.Added, 1).add(net.Removed, -1).size() > 0
		if h.Repeats(shown) != changesCode {
			t.Errorf("it changes code: %v; it repeats itself: %v", changesCode, !changesCode)
		}
		if gist := h.Gist(); gist == "" || strings.Contains(gist, "\n") {
			t.Errorf("the gist is %q", gist)
		}
	})
}
