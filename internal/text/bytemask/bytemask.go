// Package bytemask says which of 64 bytes are of some kind, with a bit for each, the first lowest.
//
// Reading text a byte at a time, a processor guesses wrongly at nearly every word's end.
// With a mask it goes from one to the next by counting zeros. The standard library has no
// such function, so there is one in assembly for amd64 (SSE2) and for arm64 (NEON), which every such
// processor has. The portable one in this file serves the rest, and is the tests' oracle.
package bytemask

import "unsafe"

// Size is how many bytes a mask covers.
const Size = 64

// A Block is that many bytes.
type Block = [Size]byte

// At returns the block that starts text. If text is shorter, that is spare, filled up with spaces.
// The block is only for reading.
func At(text string, spare *Block) *Block {
	if len(text) >= Size {
		return (*Block)(unsafe.Pointer(unsafe.StringData(text)))
	}
	return padded(text, spare)
}

func padded(text string, spare *Block) *Block {
	const spaces = "                                                                "
	copy(spare[:], spaces)
	copy(spare[:], text)
	return spare
}

func portableWords(block *Block) (plain, special uint64) {
	for i, c := range block {
		switch {
		case c|0x20-'a' < 26, c-'0' < 10, c == '_':
			plain |= 1 << i
		case c >= 0x80, c == '\'', c == '+', c == '#':
			special |= 1 << i
		}
	}
	return plain, special
}
