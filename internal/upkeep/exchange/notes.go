package exchange

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"lore/internal/index/ingest"
	"lore/internal/index/note"
)

// A noteRow is a note in an export. The export of notes alone is a list that programs expect to
// hold nothing else, so there the deletions go along in its first row.
type noteRow struct {
	note.Exported
	Deletions []note.Deletion `json:"deleted_notes,omitempty"`
}

// isPulled picks the notes that are left out, for the reason that [isHeldHere] gives.
func isPulled(n note.Note) bool { return n.Person != "" }

func (e *Export) noteRows() ([]noteRow, error) {
	notes, err := note.List(e.Tx, e.In, note.Query{})
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(notes, isPulled)
	rows := make([]noteRow, len(notes))
	for i, n := range notes {
		if rows[i].Exported, err = note.WithHistory(e.Tx, n); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (e *Export) writeNotes(out *array) error {
	rows, err := e.noteRows()
	if err != nil {
		return err
	}
	return addAll(out, rows)
}

// writeDeletedNotes writes them all, whatever the filters, since one tells nothing of its note.
func (e *Export) writeDeletedNotes(out *array) error {
	deletions, err := note.Deletions(e.Tx)
	if err != nil {
		return err
	}
	return addAll(out, deletions)
}

// NotesJSON writes the notes, newest first.
func (e *Export) NotesJSON(w io.Writer) error {
	rows, err := e.noteRows()
	if err != nil {
		return err
	}
	deletions, err := note.Deletions(e.Tx)
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		rows[0].Deletions = deletions
	} else {
		e.UntoldDeletions = len(deletions)
	}
	return e.writeArray(w, section{"notes", func(out *array) error { return addAll(out, rows) }}, "\n")
}

func (in *Input) mergeNotes(im *ingest.Import) error {
	var notes []note.Exported
	var deletions []note.Deletion
	err := each(in, "notes", func(row *noteRow) error {
		notes = append(notes, row.Exported)
		deletions = append(deletions, row.Deletions...)
		switch {
		case in.manifest.Format == formatName: // whatever a store held, another takes
			return nil
		case row.Title == "" && row.Type == "":
			return errors.New(`it has no "title" or "note_type"`)
		}
		return row.CheckSize()
	})
	if err != nil && in.isList && len(notes) <= 1 {
		return fmt.Errorf("%w\nof the exports that are one list, only the notes can be read back", err)
	} else if err != nil {
		return err
	}
	err = each(in, "deleted_notes", func(d *note.Deletion) error {
		deletions = append(deletions, *d)
		return nil
	})
	if err != nil {
		return err
	}
	return im.MergeNotes(notes, deletions)
}
