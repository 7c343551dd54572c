package fulltext

import (
	"encoding/binary"

	"lore/internal/store"
)

// blockSize lets four rows share a page. A lookup reads one row of each segment.
const blockSize = 1900

// A Posting says how often a document holds a term.
type Posting struct {
	Doc   uint32
	Count uint32
}

func appendPostings(data []byte, postings []Posting) []byte {
	previous := uint32(0)
	for _, p := range postings {
		gap := uint64(p.Doc-previous) << 1
		if p.Count == 1 {
			data = binary.AppendUvarint(data, gap)
		} else {
			data = binary.AppendUvarint(binary.AppendUvarint(data, gap|1), uint64(p.Count))
		}
		previous = p.Doc
	}
	return data
}

// blockWriter packs a segment's terms, given in order, into rows.
type blockWriter struct {
	blocks   []termBlock
	previous string
	postings []byte
}

type termBlock struct {
	firstTerm string
	data      []byte
}

func (w *blockWriter) add(term string, postings []Posting) {
	w.postings = appendPostings(w.postings[:0], postings)
	if n := len(w.blocks); n == 0 || len(w.blocks[n-1].data)+len(term)+len(w.postings) > blockSize {
		w.blocks = append(w.blocks, termBlock{term, make([]byte, 0, max(blockSize, len(w.postings))+2*len(term)+16)})
		w.previous = ""
	}
	shared := 0
	for shared < min(len(term), len(w.previous)) && term[shared] == w.previous[shared] {
		shared++
	}
	data := &w.blocks[len(w.blocks)-1].data
	*data = binary.AppendUvarint(*data, uint64(shared))
	*data = append(binary.AppendUvarint(*data, uint64(len(term)-shared)), term[shared:]...)
	*data = append(binary.AppendUvarint(*data, uint64(len(w.postings))), w.postings...)
	w.previous = term
}

// save stores the blocks so far and forgets them.
func (w *blockWriter) save(tx *store.Tx, segment int64) error {
	for _, b := range w.blocks {
		if err := tx.Exec("INSERT INTO text_terms (segment, first_term, data) VALUES (?, ?, ?)", segment, b.firstTerm, b.data); err != nil {
			return err
		}
	}
	w.blocks = w.blocks[:0]
	return nil
}

// blockReader walks the entries of one row.
type blockReader struct {
	rest     []byte
	term     []byte
	postings []byte
	err      error
}

func (r *blockReader) next() bool {
	if len(r.rest) == 0 {
		return false
	}
	shared, n := binary.Uvarint(r.rest)
	if n <= 0 || shared > uint64(len(r.term)) {
		r.err = ErrDamaged
		return false
	}
	r.rest = r.rest[n:]
	r.term = append(r.term[:shared], r.lengthPrefixed()...)
	r.postings = r.lengthPrefixed()
	return r.err == nil
}

func (r *blockReader) lengthPrefixed() []byte {
	length, n := binary.Uvarint(r.rest)
	if n <= 0 || length > uint64(len(r.rest)-n) {
		r.err, r.rest = ErrDamaged, nil
		return nil
	}
	data := r.rest[n:][:length]
	r.rest = r.rest[n+len(data):]
	return data
}
