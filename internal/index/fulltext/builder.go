package fulltext

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// maxVocabulary bounds the memory of the dictionaries, which are kept from one
// segment to the next because stemming a word costs far more than finding it.
const maxVocabulary = 100_000

// A builder collects the postings of one segment. It logs (term, count) pairs document
// by document and sorts them once at the end, which avoids a list for every term.
type builder struct {
	recent    *wordCache
	byWord    map[string]termRange // a word as written
	wordTerms []uint32
	byTerm    map[string]uint32
	terms     []string
	lastUse   []int32 // by term: its latest place in uses, plus one

	uses    []use
	docs    []docStart
	scratch []string
	sorted  []Posting
}

// A termRange is a range of wordTerms or, as most words have just one, that term itself.
type termRange struct{ first, count uint32 }

type use struct{ term, count uint32 }

type docStart struct {
	id       uint32
	firstUse int32
}

func newBuilder() *builder {
	return &builder{recent: new(wordCache), byWord: map[string]termRange{}, byTerm: map[string]uint32{}}
}

// add indexes more text of document id, which is the last one added or a later one.
func (b *builder) add(id uint32, text string) {
	if len(b.docs) == 0 || b.docs[len(b.docs)-1].id != id {
		b.docs = append(b.docs, docStart{id, int32(len(b.uses))})
	}
	firstUse := b.docs[len(b.docs)-1].firstUse
	for word := range words.Split(text) {
		key := keyOf(word.Text)
		cached := b.recent.slot(key)
		if cached.key != key || key == (wordKey{}) {
			terms, known := b.byWord[word.Text]
			if !known {
				terms = b.learn(word)
			}
			*cached = cachedWord{key, terms}
		}
		if r := cached.terms; r.count == 1 {
			b.use(r.first, firstUse)
		} else {
			for _, term := range b.wordTerms[r.first:][:r.count] {
				b.use(term, firstUse)
			}
		}
	}
}

// use counts a term in the document whose uses begin at firstUse.
func (b *builder) use(term uint32, firstUse int32) {
	if last := b.lastUse[term]; last > firstUse {
		b.uses[last-1].count++
	} else {
		b.uses = append(b.uses, use{term, 1})
		b.lastUse[term] = int32(len(b.uses))
	}
}

func (b *builder) learn(word words.Word) termRange {
	word.Text = strings.Clone(word.Text) // or the dictionary would keep the whole text alive
	from := uint32(len(b.wordTerms))
	b.scratch = word.Terms(b.scratch[:0])
	for _, term := range b.scratch {
		number, known := b.byTerm[term]
		if !known {
			number = uint32(len(b.terms))
			b.byTerm[term], b.terms, b.lastUse = number, append(b.terms, term), append(b.lastUse, 0)
		}
		b.wordTerms = append(b.wordTerms, number)
	}
	r := termRange{from, uint32(len(b.scratch))}
	if r.count == 1 {
		r.first, b.wordTerms = b.wordTerms[from], b.wordTerms[:from]
	}
	if len(b.byWord) < 3*maxVocabulary { // it only saves time, and one huge text may have millions of words
		b.byWord[word.Text] = r
	}
	return r
}

// finish encodes the segment and makes the builder ready for the next.
func (b *builder) finish() *blockWriter {
	// A counting sort by term keeps each term's documents in order.
	ends := make([]int, len(b.terms)+1)
	for _, u := range b.uses {
		ends[u.term+1]++
	}
	var used []uint32
	for term := range b.terms {
		if ends[term+1] > 0 {
			used = append(used, uint32(term))
		}
		ends[term+1] += ends[term]
	}
	starts := slices.Clone(ends)
	b.sorted = slices.Grow(b.sorted[:0], len(b.uses))[:len(b.uses)]
	for i, doc := range b.docs {
		uses := b.uses[doc.firstUse:]
		if i+1 < len(b.docs) {
			uses = b.uses[doc.firstUse:b.docs[i+1].firstUse]
		}
		for _, u := range uses {
			b.sorted[ends[u.term]] = Posting{doc.id, u.count}
			ends[u.term]++
		}
	}

	slices.SortFunc(used, func(x, y uint32) int { return strings.Compare(b.terms[x], b.terms[y]) })
	out := &blockWriter{}
	for _, term := range used {
		out.add(b.terms[term], b.sorted[starts[term]:ends[term]])
	}
	b.reset()
	return out
}

func (b *builder) reset() {
	b.uses, b.docs = b.uses[:0], b.docs[:0]
	clear(b.lastUse)
	if len(b.byWord) > maxVocabulary {
		clear(b.recent[:])
		clear(b.byWord)
		clear(b.byTerm)
		b.wordTerms, b.terms, b.lastUse = b.wordTerms[:0], b.terms[:0], b.lastUse[:0]
	}
}
