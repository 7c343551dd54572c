package ingest

import (
	"os"
	"path/filepath"

	"lore/internal/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A source that is gone from disk is read again from the archive, when a newer reader would read
// it differently. Its files are laid out for the reader, one job at a time, and deleted again.

// LentFolder holds those files meanwhile. It lies in lore's folder.
const LentFolder = "lent"

func (ix *Indexer) lentDir() string { return filepath.Join(filepath.Dir(ix.Store.Path), LentFolder) }

func (ix *Indexer) planRereads(w *writer, jobs []*job, rebuild bool) ([]*job, error) {
	if err := os.RemoveAll(ix.lentDir()); err != nil { // a kill may have left some
		return nil, err
	}
	for _, agent := range ix.Agents {
		type swept struct {
			id      int64
			session string
		}
		sources, err := store.All(w.tx, `SELECT source.id, key FROM source INDEXED BY source_gone CROSS JOIN session ON session.id = session_id
			WHERE source.gone AND import_key = 0 AND source.agent = ? AND (reader_version <> ? OR ?)`,
			func(s *swept) []any { return []any{&s.id, &s.session} }, agent.Name(), agent.Version(), rebuild)
		if err != nil {
			return nil, err
		}
		for _, s := range sources {
			key := archive.Key{Agent: agent.Name(), Session: s.session}
			if w.planned.has(s.id) || !archive.Beside(ix.Store).Has(key) {
				continue
			}
			row, err := loadSource(w.tx, s.id)
			if err != nil {
				return nil, err
			}
			source := transcript.Source{Path: filepath.Join(row.folder, row.name), Size: row.Offset}
			jobs, w.readAgain = append(jobs, &job{folder: &folder{agent: agent}, source: source, row: row, archived: &key, covered: row.Checkpoint}), true
			w.planned.add(s.id)
		}
	}
	return jobs, nil
}

// borrow returns the source in the archive, if that has all that was indexed of it.
func (ix *Indexer) borrow(j *job) (source transcript.Source, giveBack func(), ok bool) {
	if os.MkdirAll(ix.lentDir(), 0o700) != nil {
		return source, func() {}, false
	}
	dir, err := os.MkdirTemp(ix.lentDir(), "")
	if source = j.source; err == nil {
		source.Path, err = archive.Beside(ix.Store).Lend(*j.archived, source.Path, dir)
	}
	return source, func() { _ = os.RemoveAll(dir) }, err == nil && j.folder.agent.Holds(source, j.covered) // the next run removes what is left
}
