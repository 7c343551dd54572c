package fulltext

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"lore/internal/store"
)

// A Reader looks terms up within one transaction.
type Reader struct {
	Stats
	docs docTable
	dead []uint32 // in order; nil until it is read
	err  error

	peeked      []byte
	peekedBlock int
}

// NewReader returns a Reader of the index as tx sees it.
func NewReader(tx *store.Tx) (*Reader, error) {
	r := &Reader{docs: docTable{tx: tx}}
	for name, value := range r.facts() {
		var err error
		if *value, err = tx.Fact(name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Doc returns a document's record, and keeps its neighbours'. If they cannot be read it returns a
// zero one, and [Reader.Err] says why.
func (r *Reader) Doc(id uint32) Doc {
	if err := r.docs.load(int64(id)); err != nil {
		r.err = err
		return Doc{}
	}
	return docAt(r.docs.record(int64(id)))
}

// Err returns an error that [Reader.Doc] met.
func (r *Reader) Err() error { return r.err }

// Peek is [Reader.Doc] for one who reads a few records of each of many blocks, in order of their ids. It keeps
// nothing, which saves the time of finding memory for every record.
func (r *Reader) Peek(id uint32) Doc {
	block := int(id / DocsPerBlock)
	if block < len(r.docs.blocks) && r.docs.blocks[block] != nil {
		return r.Doc(id)
	}
	if r.peeked == nil {
		r.peeked, r.peekedBlock = make([]byte, DocsPerBlock*docSize), -1
	}
	if block != r.peekedBlock {
		if _, err := r.docs.read(block, r.peeked); r.err == nil {
			r.err = err
		}
		r.peekedBlock = block
	}
	return docAt(r.peeked[id%DocsPerBlock*docSize:])
}

// Load reports whether a document is in the index.
func (r *Reader) Load(id uint32) (live bool, err error) {
	if int64(id) > r.LastID {
		return false, ErrDamaged
	}
	if err := r.docs.load(int64(id)); err != nil {
		return false, err
	}
	return r.Doc(id).Type != 0, nil
}

// Postings returns the live documents that hold a term, in order.
func (r *Reader) Postings(term string) ([]Posting, error) {
	blocks, err := store.Column[[]byte](r.docs.tx, `
		SELECT (SELECT data FROM text_terms WHERE segment = s.id AND first_term <= ? ORDER BY first_term DESC LIMIT 1)
		FROM text_segment s ORDER BY s.first_doc`, term)
	if err != nil {
		return nil, err
	}
	var encoded [][]byte
	size := 0
	for _, data := range blocks {
		block := blockReader{rest: data}
		for block.next() && string(block.term) < term {
			continue
		}
		if block.err != nil {
			return nil, block.err
		}
		if string(block.term) == term {
			encoded, size = append(encoded, block.postings), size+len(block.postings)
		}
	}
	postings := slices.Grow([]Posting(nil), size)
	for _, data := range encoded {
		if postings, err = r.appendLive(postings, data); err != nil {
			return nil, err
		}
	}
	return postings, nil
}

func (r *Reader) appendLive(postings []Posting, data []byte) (_ []Posting, err error) {
	if r.dead == nil {
		if r.dead, err = store.Column[uint32](r.docs.tx, "SELECT doc FROM text_dead ORDER BY doc"); err != nil {
			return nil, err
		}
	}
	dead := r.dead
	postings = slices.Grow(postings, len(data))
	for doc := uint32(0); len(data) > 0; {
		code, count, n := decodePosting(data)
		if n <= 0 {
			return nil, ErrDamaged
		}
		data, doc = data[n:], doc+uint32(code>>1)
		if int64(doc) > r.LastID {
			return nil, ErrDamaged
		}
		if len(dead) > 0 && dead[0] < doc {
			passed, _ := slices.BinarySearch(dead, doc)
			dead = dead[passed:]
		}
		if len(dead) == 0 || dead[0] != doc {
			postings = append(postings, Posting{doc, uint32(count)})
		}
	}
	return postings, nil
}

// decodePosting returns how many bytes it read, or no more than 0 for damage.
func decodePosting(data []byte) (code, count uint64, n int) {
	// In a long list nearly every number is one byte. Whether a count follows cannot be guessed, so that is
	// worked out with no branch.
	if len(data) >= 2 && data[0]|data[1] < 0x80 {
		isRepeated := uint64(data[0] & 1)
		return uint64(data[0]), 1 + isRepeated*(uint64(data[1])-1), 1 + int(isRepeated)
	}
	code, n = binary.Uvarint(data)
	if n <= 0 || code&1 == 0 {
		return code, 1, n
	}
	count, more := binary.Uvarint(data[n:])
	if more <= 0 {
		return 0, 0, 0
	}
	return code, count, n + more
}

// Terms returns, in order, the terms that start with prefix and that keep accepts. A
// term whose documents are all deleted may be among them.
func (r *Reader) Terms(prefix string, keep func(term []byte) bool) ([]string, error) {
	found := map[string]bool{}
	start := []byte(prefix)
	err := r.docs.tx.Each(`
		SELECT t.data FROM text_segment s CROSS JOIN text_terms t
		WHERE t.segment = s.id AND t.first_term < ?2 AND t.first_term >=
			coalesce((SELECT max(first_term) FROM text_terms WHERE segment = s.id AND first_term <= ?1), '')`,
		func(row store.Row) error {
			block := blockReader{rest: row.Bytes(0)}
			for block.next() {
				if bytes.HasPrefix(block.term, start) && !found[string(block.term)] && keep(block.term) {
					found[string(block.term)] = true
				}
			}
			return block.err
		}, prefix, prefix+"\U0010FFFF")
	return slices.Sorted(maps.Keys(found)), err
}

// Intersect returns the documents of both. It reuses a's memory.
func Intersect(a, b []Posting) []Posting {
	both := a[:0]
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0], b[0]; {
		case x.Doc < y.Doc:
			a = a[1:]
		case x.Doc > y.Doc:
			b = b[1:]
		default:
			both, a, b = append(both, Posting{Doc: x.Doc, Count: min(x.Count, y.Count)}), a[1:], b[1:]
		}
	}
	return both
}
