package fulltext

import (
	"encoding/binary"
	"strings"

	"lore/internal/text/words"
)

// maxVocabulary is how many words are remembered from one segment to the next. Stemming a word costs
// far more than finding it.
const maxVocabulary = 100_000

// A vocabulary numbers terms, and remembers those of each word as it is written.
//
// Looking a word up in a map misses the processor's cache several times over, and that was two thirds of
// the cost of indexing. So short words have a table in which each is its own key, and a hit touches one line.
type vocabulary struct {
	short     []shortWord // its length is a power of two, and at most half of it is in use
	inShort   int
	long      map[string]termRange
	wordTerms []uint32

	byTerm  map[string]uint32
	terms   []string
	scratch []string
}

// A termRange is a range of wordTerms or, as most words have just one, that term itself.
type termRange struct{ first, count uint32 }

type shortWord struct {
	key   wordKey
	terms termRange
}

// A wordKey is a word's bytes, filled up with zeros, which no word has.
type wordKey struct{ head, tail uint64 }

const keySize = 16

func newVocabulary() *vocabulary {
	return &vocabulary{short: make([]shortWord, 256), long: map[string]termRange{}, byTerm: map[string]uint32{}}
}

func (v *vocabulary) words() int { return v.inShort + len(v.long) }

// keyOf takes the text that the word is from, since reading past the word's end and masking that is
// quicker than a loop.
func keyOf(word words.Word, text string) wordKey {
	var bytes [keySize]byte
	if word.Unspaced || len(text)-word.Start < keySize {
		copy(bytes[:], word.Text)
	} else {
		copy(bytes[:], text[word.Start:word.Start+keySize])
	}
	bits := uint(8 * len(word.Text))
	return wordKey{
		head: binary.LittleEndian.Uint64(bytes[:]) & (1<<bits - 1),
		tail: binary.LittleEndian.Uint64(bytes[8:]) & (1<<(max(bits, 64)-64) - 1),
	}
}

// slot returns the entry that has a key, or else the free one where it belongs.
func (v *vocabulary) slot(key wordKey) *shortWord {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := (key.head ^ key.tail*goldenRatio) * goldenRatio
	for at := (mixed ^ mixed>>32) * goldenRatio >> 32; ; at++ {
		if entry := &v.short[at&uint64(len(v.short)-1)]; entry.key == key || entry.key.head == 0 {
			return entry
		}
	}
}

// appendTerms appends the numbers of the terms of a word of text.
func (v *vocabulary) appendTerms(numbers []uint32, word words.Word, text string) []uint32 {
	var terms termRange
	if len(word.Text) > keySize {
		terms = v.ofLong(word)
	} else if entry := v.slot(keyOf(word, text)); entry.key.head != 0 {
		terms = entry.terms
	} else {
		terms = v.learn(word)
		v.addShort(shortWord{keyOf(word, text), terms})
	}
	if terms.count == 1 {
		return append(numbers, terms.first)
	}
	return append(numbers, v.wordTerms[terms.first:][:terms.count]...)
}

// isFull stops the remembering, which only saves time, since one huge text may have millions of words.
func (v *vocabulary) isFull() bool { return v.words() >= 2*maxVocabulary }

func (v *vocabulary) addShort(word shortWord) {
	if v.isFull() {
		return
	}
	*v.slot(word.key) = word
	v.inShort++
	if 2*v.inShort <= len(v.short) {
		return
	}
	old := v.short
	v.short = make([]shortWord, 2*len(old))
	for _, entry := range old {
		if entry.key.head != 0 {
			*v.slot(entry.key) = entry
		}
	}
}

func (v *vocabulary) ofLong(word words.Word) termRange {
	terms, isKnown := v.long[word.Text]
	if isKnown {
		return terms
	}
	terms = v.learn(word)
	if !v.isFull() {
		v.long[strings.Clone(word.Text)] = terms
	}
	return terms
}

func (v *vocabulary) learn(word words.Word) termRange {
	from := uint32(len(v.wordTerms))
	v.scratch = word.Terms(v.scratch[:0])
	for _, term := range v.scratch {
		number, isKnown := v.byTerm[term]
		if !isKnown {
			term = strings.Clone(term) // or the dictionary would keep the whole text alive
			number = uint32(len(v.terms))
			v.byTerm[term] = number
			v.terms = append(v.terms, term)
		}
		v.wordTerms = append(v.wordTerms, number)
	}
	terms := termRange{from, uint32(len(v.scratch))}
	if terms.count == 1 {
		terms.first = v.wordTerms[from]
		v.wordTerms = v.wordTerms[:from]
	}
	return terms
}
