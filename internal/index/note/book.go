package note

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"lore/internal/index/fulltext"
	"lore/internal/store"
)

// A Book changes the notes within one transaction.
type Book struct {
	tx   *store.Tx
	text *fulltext.Writer
}

// NewBook returns a Book for a transaction whose owner flushes text and commits.
func NewBook(tx *store.Tx, text *fulltext.Writer) *Book { return &Book{tx, text} }

// Edit runs change in a transaction of its own.
func Edit(s *store.Store, change func(*Book) error) error {
	if err := fulltext.Edit(s, func(tx *store.Tx, text *fulltext.Writer) error { return change(NewBook(tx, text)) }); err != nil {
		return err
	}
	return s.Sync()
}

// Add stores a new note, and gives it its ids and times.
func (b *Book) Add(n *Note, now time.Time) error {
	n.ID, n.UUID, n.Type = 0, uuid.NewString(), cmp.Or(n.Type, Types()[0])
	n.CreatedAt, n.UpdatedAt = TimeOf(now), TimeOf(now)
	n.tidyTags()
	if err := n.check(); err != nil {
		return err
	}
	return b.save(n)
}

// Update applies change to a note. Its time always rises, even if the clock does not.
func (b *Book) Update(id int64, now time.Time, change func(*Note)) (Note, error) {
	before, err := b.withHistory(id)
	if err != nil {
		return Note{}, err
	}
	n := before.Note
	change(&n)
	if n.Tags != before.Tags {
		n.tidyTags()
	}
	n.UpdatedAt = max(TimeOf(now), n.UpdatedAt+second)
	if err := n.check(); err != nil {
		return n, err
	}
	if err := b.save(&n); err != nil {
		return n, err
	}
	return n, b.saveHistory(n.UUID, 0, before.History.after(&before.Note, &n))
}

// Delete removes a note, and leaves its history for other stores to hear of that. Its id is never
// given to a new note.
func (b *Book) Delete(id int64, now time.Time) error {
	n, err := b.withHistory(id)
	if err != nil {
		return err
	}
	if err := b.remove(id); err != nil {
		return err
	}
	for _, versions := range n.History {
		slices.Sort(versions)
	}
	return b.saveHistory(n.UUID, TimeOf(now), n.History)
}

func (b *Book) withHistory(id int64) (Exported, error) {
	n, err := Get(b.tx, id)
	if err != nil {
		return Exported{}, err
	}
	if n.Person != "" {
		return Exported{}, fmt.Errorf("note #%d came from the hub, and only its author, %s, can change or delete it", id, n.Person)
	}
	return WithHistory(b.tx, n)
}

func (b *Book) remove(id int64) error {
	if err := b.unindex(id); err != nil {
		return err
	}
	return b.tx.Exec("DELETE FROM note WHERE id = ?", id)
}

// ReserveIDs keeps new notes from taking any id up to last.
func (b *Book) ReserveIDs(last int64) error {
	return b.tx.Exec("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'note'", min(last, math.MaxInt32))
}

// save stores and indexes a note. An id of 0 asks for the next.
func (b *Book) save(n *Note) (err error) {
	n.clean()
	if err := b.unindex(n.ID); err != nil {
		return err
	}
	n.ID, err = b.tx.Insert("INSERT OR REPLACE INTO note ("+columns+") VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", n.fields()...)
	if err != nil {
		return err
	}
	return b.index(n)
}

func (b *Book) index(n *Note) error {
	id := b.text.NextID()
	if err := b.text.Add(id, fulltext.WrittenDoc(id, int64(n.CreatedAt), 0), n.Text()); err != nil {
		return err
	}
	return b.tx.Exec("UPDATE note SET doc = ? WHERE id = ?", id, n.ID)
}

func (b *Book) unindex(id int64) error {
	doc, err := store.Value[int64](b.tx, "SELECT doc FROM note WHERE id = ?", id)
	if err != nil || doc == 0 {
		return err
	}
	return b.text.Delete(doc)
}

// Reindex adds every note to a full-text index that was cleared.
func (b *Book) Reindex() error {
	notes, err := store.All(b.tx, "SELECT "+columns+" FROM note", (*Note).fields)
	if err != nil {
		return err
	}
	for i := range notes {
		if err := b.index(&notes[i]); err != nil {
			return err
		}
	}
	return nil
}
