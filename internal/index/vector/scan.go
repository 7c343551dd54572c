package vector

import (
	"encoding/binary"
	"iter"
	"math"

	"golang.org/x/sync/errgroup"

	"lore/internal/embed"
	"lore/internal/embed/kernel"
	"lore/internal/index/fulltext"
	"lore/internal/store"
)

// A Scan is how near every embedded document is to one query.
type Scan struct {
	*embed.Model
	IsWhole bool // embedding was finished at some time

	// Wait finishes the scan, in its transaction.
	Wait func() error

	set     *set
	query   []int16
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

// Scan begins to compare a query with every stored vector, on another core. Until [Scan.Wait]
// has returned, only its Model and IsWhole may be used. ahead is nil, or of the same query.
func (e *Engine) Scan(tx *store.Tx, index *fulltext.Reader, query string, ahead *Ahead) (*Scan, error) {
	set, model, err := e.serving(tx)
	if err != nil {
		return nil, err
	}
	s := &Scan{Model: model.Model, IsWhole: set.doneThrough > 0, set: set}
	if ahead == nil {
		s.Wait, err = e.begin(s, tx, index.LastID, query)
		return s, err
	}
	s.Wait = func() error {
		if isDone, err := ahead.handTo(s, tx, index.LastID); isDone || err != nil {
			return err
		}
		wait, err := e.begin(s, tx, index.LastID, query)
		if err != nil {
			return err
		}
		return wait()
	}
	return s, nil
}

// begin returns the function that finishes the scan.
func (e *Engine) begin(s *Scan, tx *store.Tx, lastDoc int64, query string) (func() error, error) {
	lastText, err := store.Value[int](tx, "SELECT coalesce(max(id), 0) FROM vector_text")
	if err != nil {
		return nil, err
	}
	var inMemory map[int64]batch
	if e.Resident {
		if inMemory, err = e.resident(tx, s.set); err != nil {
			return nil, err
		}
	}
	var background errgroup.Group
	background.Go(func() error {
		e.scanning.RLock()
		defer e.scanning.RUnlock()
		s.texts, s.nearest = make([]uint32, lastDoc+1), make([]Match, lastText+1)
		if err := s.setQuery(query); err != nil {
			return err
		}
		for _, b := range inMemory {
			if err := s.compare(b); err != nil {
				return err
			}
		}
		return nil
	})
	return func() error {
		if err := background.Wait(); err != nil || e.Resident {
			return err
		}
		return tx.Each("SELECT links, passages FROM vector_batch WHERE set_id = ?", func(row store.Row) error { return s.compare(batch{row.Bytes(0), row.Bytes(1)}) }, s.set.id)
	}, nil
}

const queryScale = 32000

func (s *Scan) setQuery(text string) error {
	vector, err := s.Query(text)
	if err != nil {
		return err
	}
	if len(vector) != s.set.size {
		return ErrDamaged
	}
	s.query = make([]int16, s.set.paddedSize())
	for i, v := range vector {
		s.query[i] = int16(v * queryScale)
	}
	return nil
}

func (s *Scan) compare(b batch) error {
	le, size := binary.LittleEndian, s.set.passageSize()
	for rest := b.passages; len(rest) > 0; rest = rest[size:] {
		if len(rest) < size || int(le.Uint32(rest)) >= len(s.nearest) {
			return ErrDamaged
		}
		cosine := float32(kernel.Dot(s.query, rest[passageHead:size])) * math.Float32frombits(le.Uint32(rest[8:])) / queryScale
		if m, similarity := &s.nearest[le.Uint32(rest)], s.set.similarity(cosine); !m.isSet || similarity > m.Similarity {
			*m = Match{similarity, le.Uint32(rest[4:]), true}
		}
	}
	for _, text := range eachLink(b.links) {
		if int(text) >= len(s.nearest) {
			return ErrDamaged
		}
	}
	return addLinks(s.texts, b.links)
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
