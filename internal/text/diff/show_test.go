package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func uncut(run string) string { return run }

const (
	textBefore = "top\nx := 1\na\nb\nc\ny := 2\nd\nz()\nend\n"
	textAfter  = "top\nx := 10\na\nb\nc\ny := 20\nd\nend\n"
	fineForm   = " top\n-x := 1\n+x := 10\n a\n@@\n c\n-y := 2\n+y := 20\n d\n-z()\n end"
	coarseForm = " top\n-x := 1\n-a\n-b\n-c\n-y := 2\n-d\n-z()\n+x := 10\n+a\n+b\n+c\n+y := 20\n+d\n end"
)

func TestOnlyChangedLinesAreShownAsChanged(t *testing.T) {
	if got := Between(textBefore, textAfter).Show(uncut); got != fineForm {
		t.Errorf("got\n%s", got)
	}
	want := []string{"top\nx := 10\na", "c\ny := 20\nd\nend"}
	if got := After(fineForm); !slices.Equal(got, want) {
		t.Errorf("the file is left with %q", got)
	}
}

func TestBothStoredFormsAreOfTheSameEdit(t *testing.T) {
	h, other := Between(textBefore, textAfter), Between(textBefore, "top\nend\n")
	for _, shown := range []string{fineForm, coarseForm} {
		if !h.IsShownBy(shown) || !h.Repeats(shown) || !Parse(shown).Net().equals(h.Net()) {
			t.Errorf("%q is not recognised", shown)
		}
		if other.IsShownBy(shown) || other.Repeats(shown) {
			t.Errorf("%q is taken for another edit", shown)
		}
	}
}

// Stores hold these numbers, and an edit is undone by one whose number cancels its own.
func TestFingerprintsNeverChange(t *testing.T) {
	got := []Fingerprint{OfEdit(textBefore, textAfter), OfEdit("a b", "b a"), OfContent(textAfter)}
	if want := []Fingerprint{-468354744, -1233429117, 656269792}; !slices.Equal(got, want) {
		t.Errorf("got %d", got)
	}
}

// Long texts of few distinct lines take the library past the depth at which it gives up.
func TestTheChangesMakeTheNewTextOfTheOld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 400).Draw(t, "size")
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", ""}), size/2, size)
		h := Hunk{Removed: text.Draw(t, "before"), Added: text.Draw(t, "after")}
		var made []string
		done := 0
		for _, change := range h.changes() {
			made = slices.Concat(made, h.Removed[done:change.Start], h.Added[change.ReplStart:change.ReplEnd])
			done = change.End
		}
		made = append(made, h.Removed[done:]...)
		if !slices.Equal(made, h.Added) {
			t.Fatalf("got %q", made)
		}
	})
}

func TestAHugeEditIsOneChange(t *testing.T) {
	var middle strings.Builder
	for i := range maxCompared {
		fmt.Fprintln(&middle, i)
	}
	h := Between("a\n"+middle.String()+"b", "A\n"+middle.String()+"B")
	if !Parse(h.Show(uncut)).equals(h) {
		t.Error("its lines were compared")
	}
}
