// Package diff owns what makes two edits the same edit, or one the other's undoing.
//
// An edit repeats as much of the file as it needs to find its place, and the next one repeats
// more or less. So edits are compared by the tokens that they add and remove, in which
// whatever is repeated cancels out. Fingerprints never depend on how a diff is shown.
package diff

import (
	"iter"

	"github.com/cespare/xxhash/v2"
)

// A Fingerprint stands for what an edit changes. That of several edits is their sum, so edits
// that leave a file as it was add up to 0. The store keeps these numbers.
type Fingerprint int32

// OfEdit returns the fingerprint of replacing before with after.
func OfEdit(before, after string) (f Fingerprint) {
	for token := range tokens(after) {
		f += hash(token)
	}
	for token := range tokens(before) {
		f -= hash(token)
	}
	if f == 0 { // only the order or the spacing changed
		return hash(after) - hash(before)
	}
	return f
}

// OfContent returns the fingerprint of writing a whole file.
func OfContent(content string) Fingerprint { return hash(content) }

func hash(text string) Fingerprint { return Fingerprint(xxhash.Sum64String(text)) }

// tokens yields each word, and each other character that is no white space.
func tokens(text string) iter.Seq[string] {
	isWord := func(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80 }
	return func(yield func(string) bool) {
		for i := 0; i < len(text); {
			start := i
			for i++; isWord(text[start]) && i < len(text) && isWord(text[i]); {
				i++
			}
			if text[start] > ' ' && !yield(text[start:i]) {
				return
			}
		}
	}
}
