package ingest

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"lore/internal/store"
	"lore/internal/transcript"
)

// A job is one source to read.
type job struct {
	folder *folder
	source transcript.Source
	from   transcript.Checkpoint

	archived *archivedSource // if it is read from the archive
	next     *job            // to be read after it, and not beside it

	// These are the writer's alone.
	row     *sourceRow // nil until a new source is first written
	counted bool
	outputs map[callKey]keptOutput
}

func (j *job) bytesToRead() int64 {
	if j.source.Size < j.from.Offset {
		return j.source.Size
	}
	return j.source.Size - j.from.Offset
}

// lastActive puts new history before all that is only read again.
func (j *job) lastActive() int64 {
	if j.row == nil || j.archived == nil && j.row.stamp != int64(j.source.Stamp) {
		return math.MaxInt64
	}
	return j.row.endedAt
}

// plan marks the sources that are gone and returns a job for each that changed, those
// of the most recently active folders first.
func (w *writer) plan(folders []*folder, mode runMode) ([]*job, error) {
	slices.SortStableFunc(folders, func(a, b *folder) int { return cmp.Compare(b.changedAt, a.changedAt) })
	var jobs []*job
	for _, f := range folders {
		f.unfinished = 0
		sources := f.sources() // which may find a problem
		if f.problem == "" {
			more, err := w.planFolder(f, sources, mode)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, more...)
			f.unfinished += len(more)
		}
		if err := w.saveFolder(f); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

type sourceSummary struct {
	id, stamp     int64
	name          string
	readerVersion int
	gone, failed  bool
	isCutShort    bool
}

func (w *writer) planFolder(f *folder, sources []transcript.Source, mode runMode) ([]*job, error) {
	rows, err := store.All(w.tx, "SELECT id, stamp, name, reader_version, gone, error <> '', is_cut_short FROM source WHERE agent = ? AND folder = ? AND import_key = 0",
		func(s *sourceSummary) []any {
			return []any{&s.id, &s.stamp, &s.name, &s.readerVersion, &s.gone, &s.failed, &s.isCutShort}
		},
		f.agent.Name(), f.path)
	if err != nil {
		return nil, err
	}
	stored := make(map[string]sourceSummary, len(rows))
	for _, row := range rows {
		stored[row.name] = row
	}
	ignoredBy := w.ignored.patternsForName(f.project)
	w.noteIgnored(ignoredBy, f.project)
	ignored := len(ignoredBy) > 0
	var jobs []*job
	for _, source := range sources {
		name := filepath.Base(source.Path)
		old := stored[name]
		delete(stored, name)
		reread := mode.rebuild || w.toReread.has(old.id) || old.isCutShort && !w.config.KeepDeleted
		retry := old.failed && mode.full
		if ignored || old.stamp == int64(source.Stamp) && !retry && (!reread || old.failed) {
			continue
		}
		// One version of a reader cannot go on from another's checkpoint.
		if old.readerVersion > f.agent.Version() {
			f.unfinished++
			w.report.LeftToNewer++
			continue
		}
		reread = reread || old.readerVersion < f.agent.Version()
		j := &job{folder: f, source: source}
		if old.id != 0 {
			w.planned.add(old.id)
			if j.row, err = loadSource(w.tx, old.id); err != nil {
				return nil, err
			}
		}
		if !reread && j.row != nil && !old.isCutShort {
			j.from = j.row.Checkpoint
		}
		w.hasRenumbered = w.hasRenumbered || reread && old.id != 0
		jobs = append(jobs, j)
	}
	for _, old := range stored {
		if !old.gone {
			if err := w.markGone(old.id); err != nil {
				return nil, err
			}
		}
	}
	return jobs, nil
}

// saveFolder records a folder's digest once all its jobs are done, and until then
// that it must be looked at again.
func (w *writer) saveFolder(f *folder) error {
	if f.missing {
		return w.tx.Exec("DELETE FROM folder WHERE agent = ? AND path = ?", f.agent.Name(), f.path)
	}
	digest := f.digest
	if f.unfinished > 0 {
		digest = 0
	}
	return w.tx.Exec("INSERT OR REPLACE INTO folder (agent, path, stamp, digest, sources, changed_at, error) VALUES (?, ?, ?, ?, ?, ?, ?)",
		f.agent.Name(), f.path, f.stamp, digest, len(f.files), f.changedAt, f.problem)
}
