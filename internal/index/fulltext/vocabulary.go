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
	short     []shortWord // its length is a power of two, and at most two thirds of it is in use
	inShort   int
	others    map[string]termRange
	waiting   []wordKey
	fetched   uint32 // of no use, but to keep the compiler from leaving the fetching out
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

func (k wordKey) String() string {
	var bytes [keySize]byte
	binary.LittleEndian.PutUint64(bytes[:], k.head)
	binary.LittleEndian.PutUint64(bytes[8:], k.tail)
	return strings.TrimRight(string(bytes[:]), "\x00")
}

func newVocabulary() *vocabulary {
	return &vocabulary{short: make([]shortWord, 256), others: map[string]termRange{}, byTerm: map[string]uint32{}}
}

func (v *vocabulary) words() int { return v.inShort + len(v.others) }

// keyOf takes the text that the word is from, since reading past the word's end and masking that is
// quicker than a loop.
func keyOf(word words.Word, text string) wordKey {
	var bytes [keySize]byte
	if len(text)-word.Start < keySize {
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

// home returns where the search for a key begins.
func (v *vocabulary) home(key wordKey) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := (key.head ^ key.tail*goldenRatio) * goldenRatio
	return int((mixed^mixed>>32)*goldenRatio>>33) & (len(v.short) - 1)
}

// slot returns the entry that has a key, or else the free one where it belongs.
func (v *vocabulary) slot(key wordKey) *shortWord {
	for at := v.home(key); ; at = (at + 1) & (len(v.short) - 1) {
		if entry := &v.short[at]; entry.key == key || entry.key.head == 0 {
			return entry
		}
	}
}

// appendTerms appends the numbers of the terms of a text, in no order.
func (v *vocabulary) appendTerms(numbers []uint32, text string) []uint32 {
	const together = 128
	for word := range words.Split(text) {
		if len(word.Text) > keySize || word.Unspaced {
			numbers = v.appendRange(numbers, v.ofOther(word))
			continue
		}
		v.waiting = append(v.waiting, keyOf(word, text))
		if len(v.waiting) == together {
			numbers = v.appendWaiting(numbers)
		}
	}
	return v.appendWaiting(numbers)
}

// appendWaiting first reads a little of each word's entry. The processor then fetches many from memory at
// once, where it would otherwise wait for each in turn.
func (v *vocabulary) appendWaiting(numbers []uint32) []uint32 {
	for _, key := range v.waiting {
		v.fetched += v.short[v.home(key)].terms.count
	}
	for _, key := range v.waiting {
		entry := *v.slot(key)
		if entry.key != key {
			entry = shortWord{key, v.learn(words.Word{Text: key.String()})}
			v.addShort(entry)
		}
		numbers = v.appendRange(numbers, entry.terms)
	}
	v.waiting = v.waiting[:0]
	return numbers
}

func (v *vocabulary) appendRange(numbers []uint32, terms termRange) []uint32 {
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
	if 3*v.inShort <= 2*len(v.short) {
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

func (v *vocabulary) ofOther(word words.Word) termRange {
	terms, isKnown := v.others[word.Text]
	if isKnown {
		return terms
	}
	word.Text = strings.Clone(word.Text) // or the dictionary would keep the whole text alive
	terms = v.learn(word)
	if !v.isFull() {
		v.others[word.Text] = terms
	}
	return terms
}

func (v *vocabulary) learn(word words.Word) termRange {
	from := uint32(len(v.wordTerms))
	v.scratch = word.Terms(v.scratch[:0])
	for _, term := range v.scratch {
		number, isKnown := v.byTerm[term]
		if !isKnown {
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
