package unigram

import (
	"bytes"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"lore/internal/text/jsonscan"
)

// A vocabulary is made to load quickly, since a search looks up only a few dozen of its pieces. So
// a score is parsed when it is needed, and the pieces are in a hash table of their own, which
// unlike a map of strings needs no allocation for each.
type vocabulary struct {
	data    []byte  // each piece's text, and then its score as JSON wrote it
	pieces  []piece // by id
	slots   []int32 // an id plus one, or 0 if empty; a collision takes the next slot
	longest int     // of the pieces, in bytes
}

// A piece is three offsets in the vocabulary's data.
type piece struct{ start, scoreStart, end int32 }

// readVocabulary reads a list of pairs, each a piece and its score. size is about that of the list.
func readVocabulary(json *jsonscan.Scanner, size int) vocabulary {
	const bytesToAPair = 32
	v := vocabulary{data: make([]byte, 0, size), pieces: make([]piece, 0, size/bytesToAPair)}
	for range json.Items() {
		var text jsonscan.Text
		var score []byte
		for i := range json.Items() {
			if i == 0 {
				text = json.Text()
			} else {
				score = json.Raw()
			}
		}
		if bytes.IndexByte(text, '\\') >= 0 {
			text = []byte(text.String())
		}
		v.add(text, score)
	}
	v.fillSlots()
	return v
}

func (v *vocabulary) add(text, score []byte) {
	start := len(v.data)
	v.data = append(v.data, text...)
	v.data = append(v.data, score...)
	v.pieces = append(v.pieces, piece{start: int32(start), scoreStart: int32(start + len(text)), end: int32(len(v.data))})
	v.longest = max(v.longest, len(text))
}

func (v *vocabulary) fillSlots() {
	v.slots = make([]int32, 1<<bits.Len(uint(2*len(v.pieces)))) // at most half full
	for id := range int32(len(v.pieces)) {
		slot := v.firstSlot(v.text(id))
		for v.slots[slot] != 0 {
			slot = v.nextSlot(slot)
		}
		v.slots[slot] = id + 1
	}
}

func (v *vocabulary) firstSlot(text []byte) int {
	return int(xxhash.Sum64(text) & uint64(len(v.slots)-1))
}

func (v *vocabulary) nextSlot(slot int) int { return (slot + 1) & (len(v.slots) - 1) }

func (v *vocabulary) find(text []byte) (id int32, ok bool) {
	for slot := v.firstSlot(text); v.slots[slot] != 0; slot = v.nextSlot(slot) {
		if id := v.slots[slot] - 1; bytes.Equal(v.text(id), text) {
			return id, true
		}
	}
	return 0, false
}

func (v *vocabulary) text(id int32) []byte {
	p := v.pieces[id]
	return v.data[p.start:p.scoreStart]
}

// score is kept within bounds, so that no sum of a damaged file's scores is infinite.
func (v *vocabulary) score(id int32) float64 {
	p := v.pieces[id]
	score := jsonscan.New(v.data[p.scoreStart:p.end]).Float()
	return min(max(score, unknownScore), -unknownScore)
}
