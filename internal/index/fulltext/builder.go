package fulltext

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// A builder collects the postings of one segment. It logs every use of a term, document by document,
// and sorts them once at the end, which avoids a list for every term.
type builder struct {
	*vocabulary
	uses   []uint32 // of terms
	docs   []docStart
	sorted []uint32 // documents, once for each use
}

type docStart struct {
	id       uint32
	firstUse int32
}

func newBuilder() *builder { return &builder{vocabulary: newVocabulary()} }

// add indexes more text of document id, which is the last one added or a later one.
func (b *builder) add(id uint32, text string) {
	b.docs = append(b.docs, docStart{id, int32(len(b.uses))})
	b.uses = b.appendTerms(b.uses, text)
}

// finish encodes the segment and makes the builder ready for the next.
func (b *builder) finish() *blockWriter {
	bounds := b.sortUses()
	out := &blockWriter{}
	var postings []Posting
	for _, term := range b.usedInOrder(bounds) {
		postings = appendCounted(postings[:0], b.sorted[bounds[term.number]:bounds[term.number+1]])
		out.add(b.terms[term.number], postings)
	}
	b.uses, b.docs = b.uses[:0], b.docs[:0]
	if b.words() > maxVocabulary {
		b.vocabulary = newVocabulary()
	}
	return out
}

// sortUses fills sorted by a counting sort, which keeps each term's documents in order. Those of a
// term lie from its bound to the next one's.
func (b *builder) sortUses() (bounds []uint32) {
	bounds = make([]uint32, len(b.terms)+2)
	for _, term := range b.uses {
		bounds[term+2]++
	}
	for i := range bounds[1:] {
		bounds[i+1] += bounds[i]
	}
	b.sorted = slices.Grow(b.sorted[:0], len(b.uses))[:len(b.uses)]
	next := bounds[1:]
	for i, doc := range b.docs {
		uses := b.uses[doc.firstUse:]
		if i+1 < len(b.docs) {
			uses = b.uses[doc.firstUse:b.docs[i+1].firstUse]
		}
		for _, term := range uses {
			b.sorted[next[term]] = doc.id
			next[term]++
		}
	}
	return bounds
}

// A usedTerm has its first bytes with it, so that sorting seldom has to fetch the rest.
type usedTerm struct {
	start  uint64
	number uint32
}

func (b *builder) usedInOrder(bounds []uint32) (used []usedTerm) {
	for number, term := range b.terms {
		if bounds[number] < bounds[number+1] {
			var start [8]byte
			copy(start[:], term)
			used = append(used, usedTerm{binary.BigEndian.Uint64(start[:]), uint32(number)})
		}
	}
	slices.SortFunc(used, func(x, y usedTerm) int {
		if x.start != y.start {
			return cmp.Compare(x.start, y.start)
		}
		return strings.Compare(b.terms[x.number], b.terms[y.number])
	})
	return used
}

// appendCounted makes one posting of each run of a document.
func appendCounted(postings []Posting, docs []uint32) []Posting {
	for len(docs) > 0 {
		count := 1
		for count < len(docs) && docs[count] == docs[0] {
			count++
		}
		postings = append(postings, Posting{docs[0], uint32(count)})
		docs = docs[count:]
	}
	return postings
}
