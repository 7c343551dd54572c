package edits

import (
	"cmp"
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/lineprint"
)

// Save stores what a call wrote in a file, unless what is stored has a better basis.
func Save(tx *store.Tx, message, file int64, lines []byte) error {
	return tx.Exec(`INSERT INTO edit (message_id, file_id, lines) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET lines = excluded.lines WHERE substr(excluded.lines, 1, 1) >= substr(lines, 1, 1)`, message, file, lines)
}

// OfMessage returns what is stored of a call, by path.
func OfMessage(tx *store.Tx, message int64) ([]Written, error) {
	return store.All(tx, "SELECT path, lines FROM edit JOIN file ON file.id = file_id WHERE message_id = ? ORDER BY path",
		func(w *Written) []any { return []any{&w.Path, &w.Lines} }, message)
}

// A File is one that calls wrote to, by the path that they recorded.
type File struct {
	Path     string
	Project  string // or "" if it is in none
	Relative string // within a checkout of the project; else Path
}

// Checkout returns the folder that the file's relative path starts from, or "".
func (f *File) Checkout() string {
	if f.Project == "" || len(f.Relative) >= len(f.Path) {
		return ""
	}
	return f.Path[:len(f.Path)-len(f.Relative)-1]
}

// Files returns every recorded file, by its row.
func Files(tx *store.Tx) (map[int64]*File, error) {
	files := map[int64]*File{}
	err := tx.Each("SELECT id, path, project, relative_path FROM file", func(row store.Row) error {
		var id int64
		var f File
		err := row.Scan(&id, &f.Path, &f.Project, &f.Relative)
		files[id] = &f
		return err
	})
	return files, err
}

// FileInRow returns one of [Files].
func FileInRow(tx *store.Tx, row int64) (*File, error) {
	f, _, err := store.First(tx, "SELECT path, project, relative_path FROM file WHERE id = ?", func(f *File) []any { return []any{&f.Path, &f.Project, &f.Relative} }, row)
	return &f, err
}

// LatestPaths returns the paths within a project that were first recorded last.
func LatestPaths(tx *store.Tx, project string, most int) ([]string, error) {
	return store.Column[string](tx, "SELECT relative_path FROM file WHERE project = ? GROUP BY 1 ORDER BY max(id) DESC LIMIT ?", project, most)
}

// Scan visits every edit with its row and its file's. The edit is valid only during the visit.
//
// There is no index by line. A gigabyte of transcripts has about two megabytes of fingerprints, which
// take less time to read than git takes to start.
func Scan(tx *store.Tx, visit func(row, file int64, edit *lineprint.Edit)) error {
	var decoder lineprint.Decoder
	var id, file int64
	return tx.Each("SELECT rowid, file_id, lines FROM edit", func(row store.Row) error {
		if err := row.Scan(&id, &file); err != nil {
			return err
		}
		edit, err := decoder.Decode(row.Bytes(2))
		if err != nil {
			return err
		}
		visit(id, file, edit)
		return nil
	})
}

// An Edit is what a call did to one file, with who made the call and when.
type Edit struct {
	*lineprint.Edit
	activity.Ref
	Row, File, Session int64
	Time, Place        int64
	UID                string // of the message
}

// ByRow returns the edits in some rows that [Scan] gave, the oldest first.
func ByRow(tx *store.Tx, rows []int64) ([]*Edit, error) {
	return load(tx, "edit.rowid IN (SELECT value FROM json_each(?))", store.List(rows))
}

// OfFiles returns a scope's edits of some files, the oldest first.
func OfFiles(tx *store.Tx, files []int64, in *scope.Scope) ([]*Edit, error) {
	within := in.SessionsIn("session_id") + " AND " + in.PlacesIn("place_id") + " AND " + in.Covers("at")
	return load(tx, "+file_id IN (SELECT value FROM json_each(?)) AND "+within, store.List(files))
}

// Between returns a source's edits from one seq to another, both included.
func Between(tx *store.Tx, source, first, last int64) ([]*Edit, error) {
	return load(tx, "message_id IN (SELECT id FROM message WHERE source_id = ? AND seq BETWEEN ? AND ?)", source, first, last)
}

// Around returns a source's edits among so many messages on each side of one.
func Around(tx *store.Tx, at activity.Ref, messages int) ([]*Edit, error) {
	return load(tx, `message_id IN (SELECT * FROM (SELECT id FROM message WHERE source_id = ?1 AND seq < ?2 ORDER BY seq DESC LIMIT ?3)
		UNION ALL SELECT * FROM (SELECT id FROM message WHERE source_id = ?1 AND seq >= ?2 ORDER BY seq LIMIT ?3))`, at.Source, at.Seq, messages)
}

// Latest returns the edits of a file that were indexed last, in any worktree, the oldest first.
func Latest(tx *store.Tx, project, relative string, most int) ([]*Edit, error) {
	return load(tx, `(message_id, file_id) IN (SELECT message_id, file_id FROM file CROSS JOIN file_touch ON file_id = file.id
		WHERE project = ? AND relative_path = ? AND fingerprint <> 0 ORDER BY message_id DESC LIMIT ?)`, project, relative, most)
}

func load(tx *store.Tx, condition string, args ...any) (all []*Edit, err error) {
	err = tx.Each(`SELECT edit.rowid, file_id, source_id, seq, at, place_id, session_id, packed_uid, lines
		FROM edit CROSS JOIN message ON message.id = message_id CROSS JOIN source ON source.id = source_id WHERE `+condition, func(row store.Row) error {
		var e Edit
		err := row.Scan(&e.Row, &e.File, &e.Source, &e.Seq, &e.Time, &e.Place, &e.Session, (*store.PackedUID)(&e.UID))
		if err != nil {
			return err
		}
		e.Edit, err = lineprint.Decode(row.Bytes(8))
		all = append(all, &e)
		return err
	}, args...)
	slices.SortFunc(all, func(a, b *Edit) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.File, b.File))
	})
	return all, err
}
