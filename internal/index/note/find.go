package note

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/words"
)

// ErrUnknown is returned for an id that no note has.
var ErrUnknown = errors.New("there is no such note")

const columns = "id, uuid, project_name, project_path, session_key, file_path, type, title, body, tags, created_at, updated_at"

func (n *Note) fields() []any {
	return []any{
		&n.ID, &n.UUID, &n.ProjectName, &n.ProjectPath, &n.SessionID, &n.FilePath, &n.Type, &n.Title, &n.Body, &n.Tags, &n.CreatedAt, &n.UpdatedAt,
	}
}

// Get returns a note by its id.
func Get(tx *store.Tx, id int64) (Note, error) {
	n, found, err := store.First(tx, "SELECT "+columns+" FROM note WHERE id = ?", (*Note).fields, id)
	if err != nil {
		return Note{}, err
	}
	if !found {
		return Note{}, fmt.Errorf("#%d: %w", id, ErrUnknown)
	}
	n.clean()
	return n, nil
}

// OfDoc returns the note that is a document of the full-text index.
func OfDoc(tx *store.Tx, doc uint32) (Note, error) {
	n, _, err := store.First(tx, "SELECT "+columns+" FROM note WHERE doc = ?", (*Note).fields, doc)
	n.clean()
	return n, err
}

// A Query narrows a scope's notes further. Empty fields cover everything.
type Query struct {
	Type string
	Tag  string // a whole tag, in any case
	Text string // a part of the title, body or tags, in any case
}

// List returns the notes of a scope, newest first.
func List(tx *store.Tx, in *scope.Scope, q Query) ([]Note, error) {
	notes, err := store.All(tx, "SELECT "+columns+" FROM note WHERE ?1 IN ('', type) ORDER BY created_at DESC, id DESC", (*Note).fields, q.Type)
	text, tag := fold(q.Text), strings.TrimSpace(q.Tag)
	notes = slices.DeleteFunc(notes, func(n Note) bool {
		return !in.HasWritten(string(n.ProjectName), string(n.ProjectPath), string(n.SessionID), int64(n.CreatedAt)) || !in.HasWriter(personIn(n.UUID)) ||
			text != "" && !strings.Contains(fold(n.Text()), text) ||
			tag != "" && !n.HasTag(tag)
	})
	for i := range notes {
		notes[i].clean()
	}
	return notes, err
}

// fold is [words.Fold] that keeps punctuation, since a substring is literal.
func fold(text string) string {
	return words.Fold(strings.NewReplacer("_", "\x01", "'", "\x02", "’", "\x02").Replace(text))
}
