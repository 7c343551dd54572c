package vector

import (
	"encoding/binary"
	"iter"
	"math"

	"lore/internal/embed/kernel"
	"lore/internal/fulltext"
	"lore/internal/store"
)

// A Scan is how near every embedded document is to one query.
type Scan struct {
	// Knows reports whether the model has a word in its vocabulary.
	Knows func(word string) bool

	texts   []uint32 // by document
	nearest []Match  // by text
}

// A Match is a text's nearest passage.
type Match struct {
	// Similarity is the cosine, stretched so that with any model unrelated texts get about 0,
	// and a paraphrase about 0.5.
	Similarity float32
	Start      uint32 // in the document's text
	isSet      bool
}

// Of returns a document's match, if it has vectors.
func (s *Scan) Of(doc uint32) (Match, bool) {
	m := s.nearest[s.texts[doc]]
	return m, m.isSet
}

// AtLeast yields, in order, the documents that are so similar. Some may have been deleted.
func (s *Scan) AtLeast(similarity float32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for doc, text := range s.texts {
			if text != 0 && s.nearest[text].Similarity >= similarity && !yield(uint32(doc)) {
				return
			}
		}
	}
}

// Scan compares a query with every stored vector.
func (e *Engine) Scan(tx *store.Tx, index *fulltext.Reader, query string) (*Scan, error) {
	e.scanning.RLock()
	defer e.scanning.RUnlock()
	set, model, err := e.serving(tx)
	if err != nil {
		return nil, err
	}
	vector, err := model.Query(query)
	if err != nil {
		return nil, err
	}
	lastText, err := store.Value[int](tx, "SELECT coalesce(max(id), 0) FROM vector_text")
	if err != nil {
		return nil, err
	}
	s := &Scan{Knows: model.Knows, texts: make([]uint32, index.LastID+1), nearest: make([]Match, lastText+1)}
	const queryScale = 32000
	integers := make([]int16, set.paddedSize())
	for i, v := range vector {
		integers[i] = int16(v * queryScale)
	}
	return s, e.eachBatch(tx, set, func(b batch) error {
		le, size := binary.LittleEndian, set.passageSize()
		for rest := b.passages; len(rest) > 0; rest = rest[size:] {
			if len(rest) < size || int(le.Uint32(rest)) > lastText {
				return ErrDamaged
			}
			cosine := float32(kernel.Dot(integers, rest[passageHead:size])) * math.Float32frombits(le.Uint32(rest[8:])) / queryScale
			if m, similarity := &s.nearest[le.Uint32(rest)], set.similarity(cosine); !m.isSet || similarity > m.Similarity {
				*m = Match{similarity, le.Uint32(rest[4:]), true}
			}
		}
		for _, text := range eachLink(b.links) {
			if int(text) > lastText {
				return ErrDamaged
			}
		}
		return addLinks(s.texts, b.links)
	})
}

func (e *Engine) eachBatch(tx *store.Tx, s *set, fn func(batch) error) error {
	if !e.Resident {
		return tx.Each("SELECT links, passages FROM vector_batch WHERE set_id = ?", func(row store.Row) error { return fn(batch{row.Bytes(0), row.Bytes(1)}) }, s.id)
	}
	batches, err := e.resident(tx, s)
	for _, b := range batches {
		if err == nil {
			err = fn(b)
		}
	}
	return err
}

// resident returns a set's batches, and keeps those alone. The map is never changed again.
func (e *Engine) resident(tx *store.Tx, s *set) (map[int64]batch, error) {
	ids, err := s.batchIDs(tx)
	if err != nil {
		return nil, err
	}
	e.caching.Lock()
	defer e.caching.Unlock()
	if e.cachedFor != s.createdAt { // the database may have been replaced, and numbers used again
		e.cached, e.cachedFor = nil, s.createdAt
	}
	batches := make(map[int64]batch, len(ids))
	for _, id := range ids {
		b, ok := e.cached[id]
		if !ok {
			if b, err = loadBatch(tx, id); err != nil {
				return nil, err
			}
		}
		batches[id] = b
	}
	e.cached = batches
	return batches, nil
}
