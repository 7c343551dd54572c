package service

import (
	"context"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// Notes lists notes, the newest first.
func Notes(query note.Query) Report[top.List[note.Note]] {
	const usual = 20
	return Report[top.List[note.Note]]{build: func(s *Snapshot, limit top.Limit) (top.List[note.Note], error) {
		notes, err := note.List(s.Tx, s.In, query)
		if err != nil {
			return top.List[note.Note]{}, err
		}
		if len(notes) > 0 {
			s.In.Notes = nil // the filters that no session matches did match
		}
		return top.First(notes, limit.Or(usual)), nil
	}}
}

// FindNote returns a note. No transcript holds one, so it does not catch up.
func (c *Call) FindNote(ctx context.Context, id int64) (note.Note, error) {
	if err := c.openAndMoveIn(ctx); err != nil {
		return note.Note{}, err
	}
	return readValue(c.store, func(tx *store.Tx) (note.Note, error) { return note.Get(tx, id) })
}

// AddNote links and stores a note, and gives it its id. Catch up first if the links may name a
// session or project that has only just begun.
func (c *Call) AddNote(ctx context.Context, n *note.Note, links note.Links) error {
	typed := n.Title + string(n.Body)
	err := c.editNotes(ctx, func(book *note.Book) error {
		links.AbsPath = c.config.FilterPath
		if err := book.Link(n, links); err != nil {
			return err
		}
		return book.Add(n, c.now)
	})
	if err != nil {
		return err
	}
	c.warnOfMasking(*n, typed)
	return nil
}

// UpdateNote applies a change to a note, and returns what is stored.
func (c *Call) UpdateNote(ctx context.Context, id int64, change func(*note.Note)) (updated note.Note, err error) {
	var typed string
	err = c.editNotes(ctx, func(book *note.Book) error {
		updated, err = book.Update(id, c.now, func(n *note.Note) {
			change(n)
			typed = n.Title + string(n.Body)
		})
		return err
	})
	if err != nil {
		return updated, err
	}
	c.warnOfMasking(updated, typed)
	return updated, nil
}

// DeleteNote deletes a note.
func (c *Call) DeleteNote(ctx context.Context, id int64) error {
	return c.editNotes(ctx, func(book *note.Book) error { return book.Delete(id, c.now) })
}

func (c *Call) editNotes(ctx context.Context, edit func(*note.Book) error) error {
	if err := c.openAndMoveIn(ctx); err != nil {
		return err
	}
	return note.Edit(c.store, edit)
}

func (c *Call) warnOfMasking(stored note.Note, typed string) {
	if strings.Count(stored.Title+string(stored.Body), redact.Mask) > strings.Count(typed, redact.Mask) {
		c.Warn("what looks like a secret was stored as " + redact.Mask)
	}
}
