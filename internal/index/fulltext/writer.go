package fulltext

import (
	"math"
	"runtime"

	"lore/internal/store"
)

// A Writer changes the index, one transaction after another: [Writer.Begin], any
// changes, then [Writer.Flush] before the commit. Text is split into terms on another
// goroutine, beside the caller's own SQL.
type Writer struct {
	*Reader
	dirty   map[int64]bool // blocks of text_docs
	added   segment        // the one being built
	deleted []int64

	pending []docText
	jobs    chan []docText // nil asks for the finished segment
	built   chan *blockWriter
}

type docText struct {
	id   uint32
	text string
}

// NewWriter returns a Writer, which must be closed.
func NewWriter() *Writer {
	w := &Writer{jobs: make(chan []docText, 16), built: make(chan *blockWriter, 1)}
	go func() {
		b := newBuilder()
		var collector eagerCollector
		defer collector.end()
		for texts := range w.jobs {
			if texts == nil {
				blocks := b.finish()
				collector.end()
				w.built <- blocks
			}
			for _, t := range texts {
				collector.beginIfHuge(t.text)
				b.add(t.id, t.text)
			}
			runtime.Gosched() // hands the core back to the caller, who sets the pace
		}
	}()
	return w
}

// Edit changes the index, and the rows that it describes, in a transaction of its own.
func Edit(s *store.Store, change func(*store.Tx, *Writer) error) error {
	w := NewWriter()
	defer w.Close()
	return s.Write(func(tx *store.Tx) error {
		if err := w.Begin(tx); err != nil {
			return err
		}
		if err := change(tx, w); err != nil {
			return err
		}
		return w.Flush()
	})
}

// Close ends the Writer's goroutine.
func (w *Writer) Close() { close(w.jobs) }

// Begin directs the following changes to tx.
func (w *Writer) Begin(tx *store.Tx) (err error) {
	w.dirty, w.added, w.deleted = map[int64]bool{}, segment{}, nil
	w.Reader, err = NewReader(tx)
	return err
}

// NextID returns the lowest number that [Writer.Add] has not been given.
func (w *Writer) NextID() int64 { return w.LastID + 1 }

// Add indexes a document's texts and sets its Size. Ids must rise. A Doc whose Type
// is 0 only uses up its number.
func (w *Writer) Add(id int64, doc Doc, texts ...string) error {
	w.LastID = max(w.LastID, id)
	if doc.Type == 0 {
		return nil
	}
	size := 0
	for _, text := range texts {
		size += len(text)
		w.pending = append(w.pending, docText{uint32(id), text})
	}
	const textsPerJob = 128
	if len(w.pending) >= textsPerJob {
		w.handOver()
	}
	doc.Size = uint16(min(size, math.MaxUint16))
	w.Docs, w.Bytes = w.Docs+1, w.Bytes+int64(doc.Size)
	if w.added.docs == 0 {
		w.added.firstDoc = id
	}
	w.added.lastDoc, w.added.docs = id, w.added.docs+1
	return w.change(id, func(d *Doc) { *d = doc })
}

func (w *Writer) handOver() {
	if len(w.pending) > 0 {
		w.jobs <- w.pending
		w.pending = make([]docText, 0, len(w.pending))
	}
}

// Move gives a document the time, session, place, position and flags of to.
func (w *Writer) Move(id int64, to Doc) error {
	return w.change(id, func(d *Doc) {
		if d.Type != 0 {
			to.Type, to.Size, to.Flags = d.Type, d.Size, to.Flags|d.Flags&ChangesFile
			*d = to
		}
	})
}

// Delete hides a document. Its terms stay in their segment until that is merged.
func (w *Writer) Delete(id int64) error {
	return w.change(id, func(d *Doc) {
		if d.Type != 0 {
			w.Docs, w.Bytes, w.deleted = w.Docs-1, w.Bytes-int64(d.Size), append(w.deleted, id)
			*d = Doc{}
		}
	})
}

func (w *Writer) change(id int64, edit func(*Doc)) error {
	if err := w.docs.load(id); err != nil {
		return err
	}
	record := w.docs.record(id)
	doc := docAt(record)
	edit(&doc)
	doc.put(record)
	w.dirty[id/DocsPerBlock] = true
	return nil
}

// Clear empties the index, so that every document can be added again under its old id.
func (w *Writer) Clear() error {
	w.Docs, w.Bytes, w.docs.blocks, w.dead = 0, 0, nil, nil
	for _, table := range []string{"text_docs", "text_gists", "text_dead", "text_terms", "text_segment"} {
		if err := w.docs.tx.Exec("DELETE FROM " + table); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes the changes since Begin or the last Flush into the transaction.
func (w *Writer) Flush() error {
	tx := w.docs.tx
	if w.added.docs > 0 {
		w.handOver()
		w.jobs <- nil
		id, err := insertSegment(tx, w.added)
		blocks := <-w.built // also after a failure, or the next Flush would get these
		if err != nil {
			return err
		}
		if err := blocks.save(tx, id); err != nil {
			return err
		}
	}
	for block := range w.dirty {
		// The unused end of the newest block is not worth writing on every append.
		used := min(DocsPerBlock, w.LastID+1-block*DocsPerBlock) * docSize
		if err := tx.Exec("INSERT OR REPLACE INTO text_docs (block, data) VALUES (?, ?)", block, w.docs.blocks[block][:used]); err != nil {
			return err
		}
		if err := saveGists(tx, block, w.docs.blocks[block][:used]); err != nil {
			return err
		}
	}
	for name, value := range w.facts() {
		if err := tx.SetFact(name, *value); err != nil {
			return err
		}
	}
	err := w.tidySegments()
	w.dirty, w.added, w.deleted = map[int64]bool{}, segment{}, nil
	return err
}
