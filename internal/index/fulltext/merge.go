package fulltext

import (
	"bytes"
	"slices"

	"lore/internal/store"
)

const (
	// fanIn is how many segments of one size class are merged into one. Each class is
	// that many times the size of the one below.
	fanIn = 12

	// maxMergeDocs is the size from which a segment is left out of merges, which bounds
	// how long one commit can take.
	maxMergeDocs = 100_000
)

type segment struct{ id, firstDoc, lastDoc, docs, dead int64 }

func (s segment) class() (class int) {
	for n := s.docs; n >= fanIn; n /= fanIn {
		class++
	}
	return class
}

func loadSegments(tx *store.Tx) ([]segment, error) {
	return store.All(tx, "SELECT id, first_doc, last_doc, docs, dead FROM text_segment ORDER BY first_doc",
		func(s *segment) []any { return []any{&s.id, &s.firstDoc, &s.lastDoc, &s.docs, &s.dead} })
}

func insertSegment(tx *store.Tx, s segment) (id int64, err error) {
	return tx.Insert("INSERT INTO text_segment (first_doc, last_doc, docs, dead) VALUES (?, ?, ?, 0)", s.firstDoc, s.lastDoc, s.docs)
}

// tidySegments rewrites each segment that is half dead, then merges the newest if
// enough of them have piled up.
func (w *Writer) tidySegments() error {
	if err := w.countDeleted(); err != nil {
		return err
	}
	if err := w.rewriteSegments(func(s segment) bool { return 2*s.dead >= s.docs }); err != nil {
		return err
	}
	for {
		segments, err := loadSegments(w.docs.tx)
		if err != nil {
			return err
		}
		run := dueForMerge(segments)
		if run == nil {
			return nil
		}
		if err := w.merge(run); err != nil {
			return err
		}
	}
}

// Purge drops every trace of deleted documents from the index. It follows a Flush.
func (w *Writer) Purge() error { return w.rewriteSegments(func(s segment) bool { return s.dead > 0 }) }

func (w *Writer) countDeleted() error {
	if len(w.deleted) == 0 {
		return nil
	}
	segments, err := loadSegments(w.docs.tx)
	if err != nil {
		return err
	}
	slices.Sort(w.deleted)
	if err := w.docs.tx.Exec("INSERT OR IGNORE INTO text_dead (doc) SELECT value FROM json_each(?)", store.List(w.deleted)); err != nil {
		return err
	}
	w.dead = nil
	for _, s := range segments {
		from, _ := slices.BinarySearch(w.deleted, s.firstDoc)
		if to, _ := slices.BinarySearch(w.deleted, s.lastDoc+1); to > from {
			if err := w.docs.tx.Exec("UPDATE text_segment SET dead = dead + ? WHERE id = ?", to-from, s.id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Writer) rewriteSegments(due func(segment) bool) error {
	segments, err := loadSegments(w.docs.tx)
	if err != nil {
		return err
	}
	for _, s := range segments {
		if !due(s) {
			continue
		}
		if err := w.merge([]segment{s}); err != nil {
			return err
		}
	}
	return nil
}

// dueForMerge returns the shortest run of the newest segments in which fanIn are of
// the run's largest class.
func dueForMerge(segments []segment) []segment {
	largest, count := 0, 0
	for i, s := range slices.Backward(segments) {
		if s.docs >= maxMergeDocs {
			break
		}
		if s.class() > largest {
			largest, count = s.class(), 0
		}
		if s.class() == largest {
			count++
		}
		if count == fanIn {
			return segments[i:]
		}
	}
	return nil
}

// merge replaces neighbouring segments with one that has only their live documents.
func (w *Writer) merge(run []segment) error {
	tx := w.docs.tx
	merged := segment{firstDoc: run[0].firstDoc, lastDoc: run[len(run)-1].lastDoc}
	var cursors []*cursor
	var ids []int64
	for _, s := range run {
		merged.docs += s.docs - s.dead
		cursors, ids = append(cursors, &cursor{tx: tx, segment: s.id}), append(ids, s.id)
	}
	if merged.docs > 0 {
		id, err := insertSegment(tx, merged)
		if err != nil {
			return err
		}
		if err := w.copyTerms(cursors, id); err != nil {
			return err
		}
	}
	if err := tx.Exec("DELETE FROM text_dead WHERE doc BETWEEN ? AND ?", merged.firstDoc, merged.lastDoc); err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM text_terms WHERE segment IN (SELECT value FROM json_each(?))", store.List(ids)); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM text_segment WHERE id IN (SELECT value FROM json_each(?))", store.List(ids))
}

func (w *Writer) copyTerms(cursors []*cursor, into int64) error {
	for _, c := range cursors {
		if err := c.advance(); err != nil {
			return err
		}
	}
	var out blockWriter
	var postings []Posting
	for {
		cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c.done })
		if len(cursors) == 0 {
			return out.save(w.docs.tx, into)
		}
		term := string(slices.MinFunc(cursors, func(a, b *cursor) int { return bytes.Compare(a.term, b.term) }).term)
		postings = postings[:0]
		for _, c := range cursors {
			if string(c.term) != term {
				continue
			}
			var err error
			if postings, err = w.appendLive(postings, c.postings); err != nil {
				return err
			}
			if err := c.advance(); err != nil {
				return err
			}
		}
		if len(postings) > 0 {
			out.add(term, postings)
		}
		const blocksInMemory = 1024
		if len(out.blocks) > blocksInMemory {
			if err := out.save(w.docs.tx, into); err != nil {
				return err
			}
		}
	}
}

// A cursor walks a segment's terms in order, holding one block at a time.
type cursor struct {
	blockReader
	tx      *store.Tx
	segment int64
	done    bool
}

func (c *cursor) advance() (err error) {
	if len(c.rest) == 0 {
		c.rest, err = store.Value[[]byte](c.tx,
			"SELECT data FROM text_terms WHERE segment = ? AND first_term > ? ORDER BY first_term LIMIT 1", c.segment, string(c.term))
		if err != nil {
			return err
		}
	}
	c.done = !c.next()
	return c.err
}
