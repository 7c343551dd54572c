package ingest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/store"
	"lore/internal/transcript"
)

// The archive alone can bring history back, when lore.db was deleted, repaired or put back from a
// backup. Each copy in a pack that the store does not know is read as a source that is gone, unless
// a file on disk has it all. Comparing generations then drops those that add nothing.

// An adoption is a pack whose copies are being read.
type adoption struct {
	archive.Pack
	jobsLeft   int
	hasFailed  bool
	ignoredDir string
}

// isArchiveAhead reports whether the archive has changed without the store's knowing.
func (ix *Indexer) isArchiveAhead(k known) bool {
	copies := archive.Beside(ix.Store)
	return ix.Config.KeepDeleted && k.archive != copies.Stamp() && !copies.IsBeingWritten()
}

// adoptArchive follows the jobs for the files on disk. It reports whether it got to the end.
func (ix *Indexer) adoptArchive(ctx context.Context, w *writer) (finished bool, err error) {
	copies := archive.Beside(ix.Store)
	stamp := copies.Stamp()
	packs, err := copies.Unindexed(w.tx)
	if err != nil {
		return false, err
	}
	if err := w.tx.Exec("DELETE FROM archive_problem"); err != nil {
		return false, err
	}
	var jobs []*job
	for _, pack := range packs {
		if ctx.Err() != nil {
			return false, nil //nolint:nilerr // the run commits what it has, and then returns that error
		}
		more, err := w.planAdoption(&adoption{Pack: pack})
		if err != nil {
			return false, err
		}
		jobs = append(jobs, more...)
	}
	finished, err = ix.work(ctx, w, jobs)
	if err != nil || !finished {
		return false, err
	}
	return true, w.tx.SetFact(archive.StampFact, stamp)
}

func (w *writer) planAdoption(pack *adoption) ([]*job, error) {
	agent := transcript.AgentNamed(w.agents, pack.Agent)
	switch {
	case pack.Err != nil && len(pack.Copies) == 0 && pack.Session != "":
		// A kill can leave a pack with nothing whole in it, which is begun again while its files last.
		isOnDisk, err := store.Value[bool](w.tx, "SELECT 1 FROM session WHERE agent = ? AND key = ? AND NOT gone", pack.Agent, pack.Session)
		if err != nil || isOnDisk {
			return nil, err
		}
		fallthrough
	case pack.Err != nil:
		return nil, w.noteUnreadablePack(pack, pack.Err)
	case agent == nil:
		return nil, nil
	case w.forgotten.has(pack.Agent, pack.Session): // it came back with a backup
		if err := os.Remove(pack.Path); err != nil && !isMissing(err) {
			return nil, w.noteUnreadablePack(pack, err)
		}
		return nil, nil
	}
	onDisk, err := store.Column[string](w.tx, `SELECT folder || ?3 || name FROM source
		WHERE session_id = (SELECT id FROM session WHERE agent = ?1 AND key = ?2) AND NOT gone AND stamp <> 0 AND NOT is_cut_short`, pack.Agent, pack.Session, string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	var jobs []*job
	for _, held := range pack.Copies {
		if slices.ContainsFunc(onDisk, func(path string) bool { return filepath.Base(path) == filepath.Base(held.Path) && held.Begins(path) }) {
			continue
		}
		jobs = append(jobs, &job{
			folder:   &folder{agent: agent, path: filepath.Dir(held.Path)},
			source:   transcript.Source{Path: held.Path, Size: held.Size},
			archived: &archivedSource{Key: pack.Key, copy: &held, pack: pack},
		})
	}
	pack.jobsLeft = len(jobs)
	if len(jobs) == 0 {
		return nil, pack.MarkIndexed(w.tx, "")
	}
	// The order in which generations are stored tells which is the later.
	for i := 1; i < len(jobs); i++ {
		jobs[i-1].next = jobs[i]
	}
	return jobs[:1], nil
}

// placeAdopted gives a copy's new row its place among the generations of its file.
func (w *writer) placeAdopted(j *job) error {
	w.report.Adopted++
	atPath, isTaken, err := store.First(w.tx, "SELECT "+sourceColumns+" FROM source WHERE agent = ? AND folder = ? AND name = ? AND import_key = 0",
		(*sourceRow).fields, j.row.agent, j.row.folder, j.row.name)
	atPath.isStored = true
	switch {
	case err != nil:
		return err
	case isTaken && atPath.gone: // an older store's, so the archive's is the later
		if err := w.setAside(&atPath); err != nil {
			return err
		}
		isTaken = false
	}
	if isTaken || j.archived.copy.IsEarlier {
		return w.nextGeneration(j.row)
	}
	return nil
}

// finishAdopted notes how reading a copy ended.
func (w *writer) finishAdopted(d delivery) error {
	j, failure := d.job, d.err
	pack := j.archived.pack
	pack.jobsLeft--
	pack.ignoredDir = cmp.Or(pack.ignoredDir, d.ignoredDir)
	if failure != nil && !pack.hasFailed {
		pack.hasFailed = true
		return w.noteUnreadablePack(pack, failure)
	}
	if pack.jobsLeft > 0 || pack.hasFailed {
		return nil
	}
	if err := pack.MarkIndexed(w.tx, pack.ignoredDir); err != nil {
		return err
	}
	session, err := store.Value[string](w.tx, "SELECT key FROM session WHERE id = ?", j.row.sessionID)
	if err != nil || session == "" || session == pack.Session {
		return err
	}
	return archive.NoteRenamed(w.tx, pack.Key, session) // a newer reader gives it another id
}

func (w *writer) noteUnreadablePack(pack *adoption, cause error) error {
	w.report.Unreadable++
	return w.tx.Exec("INSERT OR REPLACE INTO archive_problem (path, error) VALUES (?, ?)", pack.Path, reason(cause))
}
