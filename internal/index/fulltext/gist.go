package fulltext

import (
	"math/bits"

	"lore/internal/store"
	"lore/internal/transcript"
)

// DocsPerBlock is how many documents have their records in one row, which fills a page of the store.
const DocsPerBlock = 680

// A Gist is a document's record in one byte: from the lowest bit, four for its type, one for being a
// subagent's or automatic, and three for the order of its size. 0 says nothing.
type Gist uint8

const (
	writtenGist  = 15 // in the place of a type
	asideGist    = 1 << 4
	smallestGist = 6 // bits of size
)

func (d Doc) gist() Gist {
	g := Gist(d.Type) | Gist(min(7, bits.Len16(d.Size>>smallestGist)))<<5
	if d.Flags&Written != 0 {
		g |= writtenGist
	}
	if d.Flags&(InSubagent|Automatic) != 0 {
		g |= asideGist
	}
	return g
}

// Doc returns a record that has about the gist's type, flags and size.
func (g Gist) Doc() Doc {
	d := Doc{Type: uint8(g % asideGist), Size: 3 << (smallestGist - 2 + g>>5)}
	switch d.Type {
	case 0:
		d.Type = uint8(transcript.Prompt)
	case writtenGist:
		d.Type, d.Flags = uint8(transcript.Prompt), Written
	}
	if g&asideGist != 0 {
		d.Flags |= InSubagent
	}
	return d
}

func saveGists(tx *store.Tx, block int64, records []byte) error {
	gists := make([]byte, len(records)/docSize)
	for i := range gists {
		gists[i] = byte(docAt(records[i*docSize:]).gist())
	}
	return tx.Exec("INSERT OR REPLACE INTO text_gists (block, data) VALUES (?, ?)", block, gists)
}

// EachBlock visits every block of documents in order, with their gists. visit must not use the store.
func (r *Reader) EachBlock(visit func(block int, gists *[DocsPerBlock]byte)) error {
	var gists [DocsPerBlock]byte
	next := 0
	visitBefore := func(end int) { // those that an earlier release wrote have no gists
		for clear(gists[:]); next < end; next++ {
			visit(next, &gists)
		}
	}
	var block int64
	err := r.docs.tx.Each("SELECT block, data FROM text_gists ORDER BY block", func(row store.Row) error {
		if err := row.Scan(&block); err != nil {
			return err
		}
		visitBefore(int(min(block, r.LastID/DocsPerBlock)))
		copy(gists[:], row.Bytes(1))
		visit(next, &gists)
		next++
		return nil
	})
	visitBefore(int(r.LastID/DocsPerBlock) + 1)
	return err
}
