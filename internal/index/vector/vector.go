// Package vector owns the stored vectors: making them for the documents of the full-text
// index (fill.go), the most useful first (order.go), choosing a model for that (choice.go), finding
// the one that answers (models.go), and the exact scan (scan.go).
//
// # Format
//
// A vector_set is one model's. While a new model's is being filled, the old one answers.
// vector_text numbers each distinct text of a set. A vector_batch never changes, and has two
// arrays, little-endian:
//
//	links     uint32 document, uint32 text
//	passages  uint32 text, uint32 start in it, float32 scale, and the vector over its scale as
//	          int8s, padded with zeros to a multiple of kernel.Lanes
//
// A link may name a text of another batch. A text with nothing to embed has no passages, and a
// session's title has no link (titles.go).
package vector

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"

	"lore/internal/embed/kernel"
	"lore/internal/index/fulltext"
	"lore/internal/store"
)

// ErrDamaged is returned for a batch that cannot be decoded.
var ErrDamaged = errors.New("the stored vectors are damaged; run lore embed --rebuild")

const (
	linkSize    = 8
	passageHead = 12
)

// A set is a row of vector_set.
type set struct {
	id, fingerprint, stamp int64
	name, dir              string
	size                   int
	scale
	doneThrough, createdAt int64
}

// loadSets returns first the one that was filled last.
func loadSets(tx *store.Tx) ([]set, error) {
	return store.All(tx, "SELECT id, fingerprint, stamp, name, dir, size, unrelated, related, done_through, created_at FROM vector_set ORDER BY turn DESC", func(s *set) []any {
		return []any{&s.id, &s.fingerprint, &s.stamp, &s.name, &s.dir, &s.size, &s.unrelated, &s.related, &s.doneThrough, &s.createdAt}
	})
}

func (s *set) paddedSize() int  { return (s.size + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes }
func (s *set) passageSize() int { return passageHead + s.paddedSize() }

type batch struct{ links, passages []byte }

func (b *batch) addLink(doc, text uint32) {
	b.links = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b.links, doc), text)
}

// eachLink yields documents and their texts.
func eachLink(links []byte) iter.Seq2[uint32, uint32] {
	return func(yield func(doc, text uint32) bool) {
		for rest := links; len(rest) >= linkSize; rest = rest[linkSize:] {
			if !yield(binary.LittleEndian.Uint32(rest), binary.LittleEndian.Uint32(rest[4:])) {
				return
			}
		}
	}
}

func (b *batch) addPassage(s *set, text uint32, start int, vector []float32) {
	scale := max(slices.Max(vector), -slices.Min(vector)) / math.MaxInt8
	for _, field := range []uint32{text, uint32(start), math.Float32bits(scale)} {
		b.passages = binary.LittleEndian.AppendUint32(b.passages, field)
	}
	for _, v := range vector {
		b.passages = append(b.passages, byte(int8(math.Round(float64(v/scale)))))
	}
	b.passages = append(b.passages, make([]byte, s.paddedSize()-s.size)...)
}

// save joins a batch to the one before it if that is small, as a worker's mostly are.
func (b *batch) save(tx *store.Tx, s *set) error {
	const small = 32 << 10
	last, err := store.Value[int64](tx, `SELECT id FROM vector_batch WHERE id = (SELECT max(id) FROM vector_batch WHERE set_id = ?)
		AND length(links) + length(passages) < ?`, s.id, small)
	if err != nil || len(b.links)+len(b.passages) == 0 {
		return err
	}
	before, err := takeBatch(tx, last)
	if err != nil {
		return err
	}
	return tx.Exec("INSERT INTO vector_batch (set_id, links, passages) VALUES (?, coalesce(?, x''), coalesce(?, x''))",
		s.id, append(before.links, b.links...), append(before.passages, b.passages...))
}

func (b *batch) fields() []any { return []any{&b.links, &b.passages} }

// takeBatch deletes a batch, if there is one, and returns it.
func takeBatch(tx *store.Tx, id int64) (batch, error) {
	b, _, err := store.First(tx, "DELETE FROM vector_batch WHERE id = ? RETURNING links, passages", (*batch).fields, id)
	return b, err
}

// texts returns, for each document, the number of its text, or 0.
func (s *set) texts(tx *store.Tx, index *fulltext.Reader) ([]uint32, error) {
	texts := make([]uint32, index.LastID+1)
	return texts, tx.Each("SELECT links FROM vector_batch WHERE set_id = ?", func(row store.Row) error { return addLinks(texts, row.Bytes(0)) }, s.id)
}

func addLinks(texts []uint32, links []byte) error {
	for doc, text := range eachLink(links) {
		if int(doc) >= len(texts) {
			return ErrDamaged
		}
		texts[doc] = text
	}
	return nil
}

// dropSets deletes every set but one, which need not exist.
func dropSets(tx *store.Tx, but int64) error {
	for _, statement := range []string{"vector_batch WHERE set_id", "vector_text WHERE set_id", "vector_set WHERE id"} {
		if err := tx.Exec("DELETE FROM "+statement+" <> ?", but); err != nil {
			return err
		}
	}
	return nil
}

// Prune deletes the vectors of documents that are no longer in the index, and of titles that no session has.
func Prune(tx *store.Tx, index *fulltext.Reader) error {
	sets, err := loadSets(tx)
	if err != nil {
		return err
	}
	if err := Relink(tx, index); err != nil {
		return err
	}
	for i := range sets {
		if err := sets[i].prune(tx, index); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) prune(tx *store.Tx, index *fulltext.Reader) error {
	texts, err := s.texts(tx, index)
	if err != nil {
		return err
	}
	all, err := store.Column[uint32](tx, "SELECT id FROM vector_text WHERE set_id = ?", s.id)
	if err != nil {
		return err
	}
	titles, err := s.titles(tx)
	if err != nil {
		return err
	}
	isUsed, dead := map[uint32]bool{}, map[uint32]bool{}
	for _, t := range titles {
		isUsed[t.id] = true
	}
	for doc, text := range texts {
		if text == 0 {
			continue
		}
		live, err := index.Load(uint32(doc))
		if err != nil {
			return err
		}
		isUsed[text] = isUsed[text] || live
		if !live {
			dead[uint32(doc)] = true
		}
	}
	unused := slices.DeleteFunc(all, func(text uint32) bool { return isUsed[text] })
	for _, text := range unused {
		if err := tx.Exec("DELETE FROM vector_text WHERE id = ?", int64(text)); err != nil {
			return err
		}
	}
	if len(dead)+len(unused) == 0 {
		return nil
	}
	ids, err := s.batchIDs(tx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.pruneBatch(tx, id, dead, isUsed); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) batchIDs(tx *store.Tx) ([]int64, error) {
	return store.Column[int64](tx, "SELECT id FROM vector_batch WHERE set_id = ? ORDER BY id DESC", s.id)
}

func loadBatch(tx *store.Tx, id int64) (batch, error) {
	b, _, err := store.First(tx, "SELECT links, passages FROM vector_batch WHERE id = ?", (*batch).fields, id)
	return b, err
}

func (s *set) pruneBatch(tx *store.Tx, id int64, dead, isUsed map[uint32]bool) error {
	old, err := loadBatch(tx, id)
	if err != nil {
		return err
	}
	var kept batch
	for doc, text := range eachLink(old.links) {
		if !dead[doc] {
			kept.addLink(doc, text)
		}
	}
	for passage := range slices.Chunk(old.passages, s.passageSize()) {
		if len(passage) == s.passageSize() && isUsed[binary.LittleEndian.Uint32(passage)] {
			kept.passages = append(kept.passages, passage...)
		}
	}
	if len(kept.links) == len(old.links) && len(kept.passages) == len(old.passages) {
		return nil
	}
	if _, err := takeBatch(tx, id); err != nil {
		return err
	}
	return kept.save(tx, s)
}
