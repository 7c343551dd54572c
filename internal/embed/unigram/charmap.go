package unigram

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
)

// A charmap is SentencePiece's precompiled normaliser: mostly NFKC, as the model knew it in training.
// It is saved as the trie's size in 4 bytes, the trie, and the replacements, each ended by a zero.
// The trie is a double array as the Darts-clone library writes it, and its values are offsets of
// replacements. The zero charmap replaces nothing.
type charmap struct {
	trie         []byte
	replacements string
}

const unitSize = 4

func parseCharmap(data []byte) (charmap, error) {
	if len(data) < unitSize || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-unitSize) {
		return charmap{}, errors.New("its precompiled_charsmap is cut short")
	}
	end := unitSize + int(binary.LittleEndian.Uint32(data))
	return charmap{trie: data[unitSize:end], replacements: string(data[end:])}, nil
}

// A unit is a node of the trie, or else the value of a key.
type unit uint32

const isValue = 1 << 31

func (u unit) label() uint32  { return uint32(u) & (isValue | 0xff) } // no byte equals a value's
func (u unit) endsKey() bool  { return u&(1<<8) != 0 }
func (u unit) offset() uint32 { return uint32(u) >> 10 << (u & (1 << 9) >> 6) } // to its children
func (u unit) value() uint32  { return uint32(u) &^ isValue }

// unit returns one that matches nothing for a place outside the trie, which only damage leads to.
func (c charmap) unit(at uint32) unit {
	if uint64(at) >= uint64(len(c.trie)/unitSize) {
		return math.MaxUint32
	}
	return unit(binary.LittleEndian.Uint32(c.trie[at*unitSize:]))
}

// replace returns the replacement of the shortest key that text begins with. Hugging Face lets
// that stand for all of the text, and the tokens must be the same as there.
func (c charmap) replace(text string) (string, bool) {
	at := c.unit(0).offset()
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		node := c.unit(at)
		if node.label() != uint32(text[i]) {
			break
		}
		at ^= node.offset()
		if start := c.unit(at).value(); node.endsKey() && uint64(start) < uint64(len(c.replacements)) {
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}
