// Package document owns the store's copy of the vault's notes and of tomes' entries, by which
// search finds them. Their files are the truth: ingest keeps the copy in step, and it can be
// dropped at any time.
package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// The kinds of document.
const (
	Vault = "vault"
	Tome  = "tome"
)

// A File is a vault note or a tome, as it was when it was read.
type File struct {
	Kind, Root, Path string // Root is the vault, or the tome's project
	Stamp            int64
	Problem          string // why some or all of it could not be read
}

// A Document is a vault note, or one entry of a tome.
type Document struct {
	File
	Key, Type, Title         string // Key is an entry's id
	Status, Project, Session string
	Time                     int64
	Tags, Files              string // one to a line
	Text                     string
}

// Stored returns the files, by path.
func Stored(tx *store.Tx) (map[string]File, error) {
	files := map[string]File{}
	var f File
	return files, tx.Each("SELECT kind, root, path, stamp, problem FROM document_file", func(row store.Row) error {
		err := row.Scan(&f.Kind, &f.Root, &f.Path, &f.Stamp, &f.Problem)
		files[f.Path] = f
		return err
	})
}

// Roots are the folders from which the store has files.
type Roots struct {
	Vault    string   // "" if it has no note
	Projects []string // of tomes, in order
}

// Equal reports whether they are the same folders.
func (r Roots) Equal(other Roots) bool {
	return r.Vault == other.Vault && slices.Equal(r.Projects, other.Projects)
}

// StoredRoots returns those of the store.
func StoredRoots(tx *store.Tx) (roots Roots, err error) {
	roots.Vault, err = store.Value[string](tx, "SELECT root FROM document_file WHERE kind = ? LIMIT 1", Vault)
	if err != nil {
		return roots, err
	}
	roots.Projects, err = store.Column[string](tx, "SELECT DISTINCT root FROM document_file WHERE kind = ? ORDER BY root", Tome)
	return roots, err
}

// Remove forgets a file.
func Remove(tx *store.Tx, text *fulltext.Writer, path string) error {
	docs, err := store.Column[int64](tx, "SELECT doc FROM document WHERE path = ?", path)
	if err != nil {
		return err
	}
	for _, doc := range docs {
		if err := text.Delete(doc); err != nil {
			return err
		}
	}
	if err := tx.Exec("DELETE FROM document WHERE path = ?", path); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM document_file WHERE path = ?", path)
}

// AddFile records a file that was read, after [Remove] and [Add] have replaced its documents.
func AddFile(tx *store.Tx, f File) error {
	return tx.Exec("INSERT INTO document_file (path, kind, root, stamp, problem) VALUES (?, ?, ?, ?, ?)", f.Path, f.Kind, f.Root, f.Stamp, f.Problem)
}

// Add stores a document, redacted.
func Add(tx *store.Tx, text *fulltext.Writer, d Document) error {
	clean := func(s string) string { return redact.Text(strings.ReplaceAll(s, "\x00", "")) }
	id, body, flags := text.NextID(), clean(d.Text), fulltext.InVault
	if d.Kind == Tome {
		flags = fulltext.InTome
	}
	if err := text.Add(id, fulltext.WrittenDoc(id, d.Time, flags), body); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO document (doc, path, key, type, status, project, session_key, at, title, tags, files, text)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, d.Path, d.Key, d.Type, d.Status, d.Project, d.Session, d.Time, clean(d.Title), clean(d.Tags), clean(d.Files), body)
}

// Clear forgets every file, for a full-text index that was cleared.
func Clear(tx *store.Tx) error {
	if err := tx.Exec("DELETE FROM document"); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM document_file")
}

const selectAll = "SELECT kind, root, path, key, type, status, project, session_key, at, title, tags, files, %s FROM document JOIN document_file USING (path) WHERE "

func (d *Document) fields() []any {
	return []any{&d.Kind, &d.Root, &d.Path, &d.Key, &d.Type, &d.Status, &d.Project, &d.Session, &d.Time, &d.Title, &d.Tags, &d.Files, &d.Text}
}

// Get returns a document by its number in the full-text index.
func Get(tx *store.Tx, doc uint32) (Document, error) {
	d, _, err := store.First(tx, fmt.Sprintf(selectAll, "text")+"doc = ?", (*Document).fields, doc)
	return d, err
}

// List returns those that have any text, with only its start.
func List(tx *store.Tx) ([]Document, error) {
	return store.All(tx, fmt.Sprintf(selectAll, "substr(text, 1, 400)")+"text <> ''", (*Document).fields)
}

// InFile returns a file's documents, the newest first.
func InFile(tx *store.Tx, path string) ([]Document, error) {
	return store.All(tx, fmt.Sprintf(selectAll, "text")+"path = ? ORDER BY at DESC, doc DESC", (*Document).fields, path)
}

// InVault returns all the vault's notes, the newest first, with no text.
func InVault(tx *store.Tx) ([]Document, error) {
	return store.All(tx, fmt.Sprintf(selectAll, "''")+"kind = ? ORDER BY at DESC, path", (*Document).fields, Vault)
}

// IsIn reports whether a scope includes the document. It is the user's own, and of no agent or machine.
func (d *Document) IsIn(in *scope.Scope) bool {
	project := d.Project
	if d.Kind == Vault && d.Type == "dead-end" { // these name no project, and hold for all
		project = cmp.Or(project, in.Filter.Project)
	}
	return in.HasWritten(project, "", d.Session, d.Time) && in.HasWriter("")
}

// TagList returns the document's tags.
func (d *Document) TagList() []string {
	return strings.FieldsFunc(d.Tags, func(r rune) bool { return r == '\n' })
}

// BodyText is Text without the tags that a tome's entry has there for search.
func (d *Document) BodyText() string {
	if d.Kind == Tome {
		return strings.TrimSuffix(d.Text, "\n"+d.Tags)
	}
	return d.Text
}
