// Package fulltext owns the inverted index: which documents hold a term, and the few
// facts about each document that ranking needs. It lives in ordinary SQLite tables, so
// it commits with the rows that it describes.
//
// It is written by hand because FTS5 in pure Go is too slow on both sides. Feeding it
// takes longer than all the rest of a first index, and it scores every matching row
// through SQL, where ranking wants every posting in memory. BenchmarkAgainstFTS5
// measures both, and the tests use FTS5 as their oracle.
//
// # Format
//
// Documents are numbered in the order added, and a number is never used again.
//
// text_docs holds a fixed-size record for each (see [Doc]), DocsPerBlock to a row. A
// deleted document's record is zero, and until its postings are dropped it is listed in
// text_dead, so that postings can be read without the records.
//
// text_gists has a byte for each of those records (see [Gist]), by which a search of a large history tells
// which rows of text_docs are worth reading.
//
// Each commit writes a segment: the postings of a range of documents. Its terms are
// sorted and packed into text_terms rows of about blockSize bytes, as entries of
//
//	uvarint  bytes shared with the term before it in the row
//	uvarint  length of the rest, then the rest
//	uvarint  length of the postings, then the postings
//
// A posting is uvarint(gap<<1 | repeated), where gap counts from the previous posting
// or from 0, followed by uvarint(count) if repeated is 1.
//
// Segments never change. Neighbours of like size are merged, which also drops the
// postings of deleted documents. There are no word positions: a phrase is checked
// against the text of the documents that hold all its words.
package fulltext

import (
	"encoding/binary"
	"errors"
	"math"

	"lore/internal/store"
	"lore/internal/transcript"
)

// ErrDamaged is returned for index data that cannot be decoded.
var ErrDamaged = errors.New("the full-text index is damaged; run lore index --rebuild")

// A Doc is what ranking and filtering know of a document without reading it.
type Doc struct {
	Time     int64  // Unix milliseconds
	Session  uint32 // row ids
	Place    uint32
	Position uint32 // bytes of prose before it in its source
	Size     uint16 // bytes, saturating
	Type     uint8  // 0 if the document is deleted, or was never indexed
	Flags    uint8
}

// The bits of [Doc.Flags].
const (
	InSubagent uint8 = 1 << iota
	Automatic
	Written // by a person, to be remembered; not a message
	InVault
	InTome
	ChangesFile // it is an edit or a write
)

// WrittenDoc returns the record of a note or the like. It is the user's own words, and a
// group of its own where messages group by session.
func WrittenDoc(id, at int64, flags uint8) Doc {
	return Doc{Time: at, Session: math.MaxUint32 - uint32(id), Type: uint8(transcript.Prompt), Flags: Written | flags}
}

const docSize = 24

func (d Doc) put(b []byte) {
	le := binary.LittleEndian
	le.PutUint64(b, uint64(d.Time))
	le.PutUint32(b[8:], d.Session)
	le.PutUint32(b[12:], d.Place)
	le.PutUint32(b[16:], d.Position)
	le.PutUint16(b[20:], d.Size)
	b[22], b[23] = d.Type, d.Flags
}

func docAt(b []byte) Doc {
	le := binary.LittleEndian
	return Doc{int64(le.Uint64(b)), le.Uint32(b[8:]), le.Uint32(b[12:]), le.Uint32(b[16:]), le.Uint16(b[20:]), b[22], b[23]}
}

// Stats describe the index as a whole.
type Stats struct {
	LastID int64 // the highest number given out
	Docs   int64 // live documents
	Bytes  int64 // the sum of their sizes
}

func (s *Stats) facts() map[string]*int64 {
	return map[string]*int64{"text_last_id": &s.LastID, "text_docs": &s.Docs, "text_bytes": &s.Bytes}
}

// docTable reads document records a block at a time, and keeps the blocks.
type docTable struct {
	tx     *store.Tx
	blocks [][]byte
}

// load makes the document's record available to [docTable.record].
func (t *docTable) load(id int64) error {
	n := int(id / DocsPerBlock)
	if n < len(t.blocks) && t.blocks[n] != nil {
		return nil
	}
	data, err := t.read(n, make([]byte, DocsPerBlock*docSize))
	if err != nil {
		return err
	}
	if n >= len(t.blocks) {
		t.blocks = append(t.blocks, make([][]byte, n+1-len(t.blocks))...)
	}
	t.blocks[n] = data
	return nil
}

func (t *docTable) read(block int, into []byte) ([]byte, error) {
	length := 0
	err := t.tx.Each("SELECT data FROM text_docs WHERE block = ?", func(row store.Row) error {
		length = copy(into, row.Bytes(0))
		return nil
	}, block)
	clear(into[length:])
	return into, err
}

func (t *docTable) record(id int64) []byte {
	return t.blocks[id/DocsPerBlock][id%DocsPerBlock*docSize:][:docSize]
}
