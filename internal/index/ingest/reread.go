package ingest

import (
	"path/filepath"

	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A source that is gone from disk is read again from the archive, when a newer reader would read
// it differently. Its files are laid out for the reader, one job at a time, and deleted again.

// An archivedSource is where in the archive a job reads.
type archivedSource struct {
	archive.Key

	// A source that is read again needs a copy that has all that was stored of it.
	covered transcript.Checkpoint

	// One that the store lacks is a particular copy, of a pack that is being adopted.
	copy *archive.Copy
	pack *adoption
}

func (ix *Indexer) planRereads(w *writer, jobs []*job, rebuild bool) ([]*job, error) {
	copies := archive.Beside(ix.Store)
	if err := copies.RemoveUnpacked(); err != nil { // a kill may have left some
		return nil, err
	}
	for _, agent := range ix.Agents {
		type swept struct {
			id            int64
			session       string
			readerVersion int
		}
		sources, err := store.All(w.tx, `SELECT source.id, key, reader_version FROM source INDEXED BY source_gone CROSS JOIN session ON session.id = session_id
			WHERE source.gone AND import_key = 0 AND source.agent = ? AND (reader_version = 0 OR ?)`,
			func(s *swept) []any { return []any{&s.id, &s.session, &s.readerVersion} }, agent.Name(), rebuild || len(w.toReread) > 0)
		if err != nil {
			return nil, err
		}
		for _, s := range sources {
			key := archive.Key{Agent: agent.Name(), Session: s.session}
			// A version of 0 says that some of it was left out, and may now be let in.
			isDue := rebuild || s.readerVersion == 0 || w.toReread.has(s.id)
			if !isDue || w.planned.has(s.id) || !copies.Has(key) {
				continue
			}
			row, err := loadSource(w.tx, s.id)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, &job{
				folder:   &folder{agent: agent},
				source:   transcript.Source{Path: filepath.Join(row.folder, row.fileName()), Size: row.Offset},
				row:      row,
				archived: &archivedSource{Key: key, covered: row.Checkpoint},
			})
			w.hasRenumbered = true
			w.planned.add(s.id)
		}
	}
	return jobs, nil
}

// unpack lays out the copy that a job is to read.
func (ix *Indexer) unpack(j *job) (archive.Unpacked, error) {
	copies := archive.Beside(ix.Store)
	if j.archived.copy != nil {
		return copies.Unpack(*j.archived.copy)
	}
	candidates, err := copies.CopiesOf(j.archived.Key, filepath.Base(j.source.Path))
	if err != nil {
		return archive.Unpacked{}, err
	}
	for _, candidate := range candidates {
		unpacked, err := copies.Unpack(candidate)
		if err != nil {
			continue
		}
		// Format 1 may have left a source that no reader has read, and so has no checkpoint.
		if j.archived.covered.Offset == 0 || j.folder.agent.Holds(transcript.Source{Path: unpacked.Path}, j.archived.covered) {
			return unpacked, nil
		}
		unpacked.Remove()
	}
	return archive.Unpacked{}, archive.ErrNoCopy
}
