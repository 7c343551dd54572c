package ingest

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// The writer tells internal/index/atlas what it reads, and has the atlas drawn again when that was news.

// placesFact has the id of the last place that the atlas was drawn with. A new one may bring a branch.
const placesFact = "projects_places"

// choicesStamp differs whenever the file of merges and splits does. It is never 0, and is the value of
// [atlas.DrawnFact] while the atlas is up to date.
func choicesStamp(s *store.Store) int64 {
	stat, err := statAt(nil, filepath.Join(stateDirOf(s), atlas.ChoicesFile))
	if err != nil {
		return 1
	}
	return int64(stat.hash() | 2)
}

func (w *writer) addWorktree(tree transcript.Worktree) error {
	path, origin := project.Clean(tree.Path), project.Clean(tree.Origin)
	changed, err := w.tx.Change("INSERT INTO worktree (path, origin) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET origin = ?2 WHERE ?2 < origin", path, origin)
	if err != nil || !changed {
		return err
	}
	w.dirty.dirs.add(origin)
	return atlas.MarkStale(w.tx)
}

// findClues runs on the readers' goroutines, since it parses commands and the writer sets the pace.
func (b *preparedBatch) findClues(agent transcript.Agent) {
	for i := range b.messages {
		b.messages[i].clues = atlas.CluesIn(agent, b.messages[i].Message)
	}
}

func (w *writer) addClues(row *sourceRow, m *preparedMessage) error {
	if row.messages == 1 { // so the source has just gained its time
		if err := atlas.NoteStart(w.tx, row.id, row.startedAt); err != nil {
			return err
		}
	}
	return atlas.AddClues(w.tx, row.id, m.Seq, m.clues)
}

func (w *writer) remakeClues(source int64) error {
	row, err := loadSource(w.tx, source)
	if err != nil {
		return err
	}
	w.dirty.sessions.add(row.sessionID)
	if row.isPulled() {
		return nil
	}
	return atlas.DeriveClues(w.tx, transcript.AgentNamed(w.agents, row.agent), source)
}

func (w *writer) addRepositories(row *sourceRow, repositories []transcript.Repository) error {
	for _, r := range repositories {
		if w.ignored.has(r.Dir) {
			continue
		}
		if err := atlas.AddRepository(w.tx, row.id, r); err != nil {
			return err
		}
	}
	return nil
}

// noteFirstDir records the working directory that a source begins in.
func (w *writer) noteFirstDir(dir string, isSubagent bool) {
	dir = project.Clean(dir)
	w.dirty.dirs.add(dir)
	if !isSubagent {
		w.dirty.starts.add(dir)
	}
}

// updateProjects places new directories and files, and any old ones that the new knowledge places differently.
func (w *writer) updateProjects() error {
	if err := w.readWorkdirs(); err != nil {
		return err
	}
	isStale, err := w.isAtlasStale()
	if err != nil {
		return err
	}
	// A run with jobs left is followed by another, even if it is killed, so its last commit can do this once.
	if isStale && w.isRun && w.jobsLeft > 0 {
		if err := w.placeFiles(); err != nil {
			return err
		}
		return atlas.MarkStale(w.tx)
	}
	if isStale {
		if err := w.drawAtlas(); err != nil {
			return err
		}
	}
	return w.placeFiles()
}

func (w *writer) readWorkdirs() error {
	w.noteWorktreesOfFiles()
	for dir := range w.dirty.dirs {
		if err := w.disk.Read(w.tx, dir); err != nil {
			return err
		}
	}
	for dir := range w.dirty.starts {
		isNews, err := w.tx.Change("UPDATE OR FAIL workdir SET is_start = TRUE WHERE path = ? AND NOT is_start", dir)
		if err != nil {
			return err
		}
		if !isNews {
			continue
		}
		if err := atlas.MarkStale(w.tx); err != nil {
			return err
		}
	}
	return nil
}

// noteWorktreesOfFiles finds the worktrees that an agent reached into without going there.
func (w *writer) noteWorktreesOfFiles() {
	seen := set[string]{}
	for _, file := range w.dirty.files {
		if dir := path.Dir(file); !seen.has(dir) {
			seen.add(dir)
			if home, ok := project.FromGit(dir, w.config.Home); ok && home.Checkout != home.Project {
				w.dirty.dirs.add(home.Checkout)
			}
		}
	}
}

func (w *writer) isAtlasStale() (bool, error) {
	drawn, err := w.tx.Fact(atlas.DrawnFact)
	if err != nil || drawn != choicesStamp(w.store) {
		return true, err
	}
	return store.Value[bool](w.tx, "SELECT max(id) > (SELECT value FROM store_fact WHERE name = ?) FROM place", placesFact)
}

func (w *writer) drawAtlas() error {
	if err := w.disk.ReadUnread(w.tx); err != nil {
		return err
	}
	if err := atlas.FollowChoices(w.tx, stateDirOf(w.store)); err != nil {
		return err
	}
	known, err := atlas.Load(w.tx, w.agents, w.config.Home)
	if err != nil {
		return err
	}
	changes, err := atlas.Draw(known).Save(w.tx)
	if err != nil {
		return err
	}
	for _, id := range changes.Sessions {
		w.dirty.placed.add(id)
	}
	if changes.Folders {
		if err := w.placeAllFiles(); err != nil {
			return err
		}
	}
	lastPlace, err := store.Value[int64](w.tx, "SELECT max(id) FROM place")
	if err != nil {
		return err
	}
	if err := w.tx.SetFact(placesFact, lastPlace); err != nil {
		return err
	}
	return w.tx.SetFact(atlas.DrawnFact, choicesStamp(w.store))
}

type fileRow struct {
	id                      int64
	path, project, relative string
}

func (f *fileRow) fields() []any { return []any{&f.id, &f.path, &f.project, &f.relative} }

func (w *writer) placeAllFiles() error {
	clear(w.dirty.files)
	return w.placeFilesWhere("TRUE")
}

// placeFiles places those that the open transaction touched.
func (w *writer) placeFiles() error {
	if len(w.dirty.files) == 0 {
		return nil
	}
	return w.placeFilesWhere("id IN (SELECT value FROM json_each(?))", store.List(slices.Collect(maps.Keys(w.dirty.files))))
}

func (w *writer) placeFilesWhere(condition string, args ...any) error {
	folders, err := atlas.Folders(w.tx)
	if err != nil {
		return err
	}
	locator := atlas.NewLocator(folders)
	var moved []fileRow
	err = w.tx.Each("SELECT id, path, project, relative_path FROM file WHERE "+condition, func(row store.Row) error {
		var stored fileRow
		err := row.Scan(stored.fields()...)
		placed := stored
		placed.project, placed.relative = locator.File(stored.path)
		if placed != stored {
			moved = append(moved, placed)
		}
		return err
	}, args...)
	if err != nil {
		return err
	}
	for _, f := range moved {
		if err := w.tx.Exec("UPDATE file SET project = ?, relative_path = ? WHERE id = ?", f.project, f.relative, f.id); err != nil {
			return err
		}
	}
	return nil
}

// dropUnusedClones follows the dropping of directories, so that nothing names a forgotten project.
func (w *writer) dropUnusedClones() error {
	if err := w.tx.Exec("DELETE FROM clone WHERE path NOT IN (SELECT clone FROM workdir UNION SELECT checkout FROM workdir)"); err != nil {
		return err
	}
	return inOrder(w.drawAtlas, w.updateSessions)
}

// ChooseProjects stores the merges and splits that choose returns, given the projects as they are.
func (ix *Indexer) ChooseProjects(ctx context.Context, choose func(*store.Tx, *atlas.Atlas) ([]atlas.Choice, error)) (err error) {
	if _, err := atlas.ReadChoices(stateDirOf(ix.Store)); err != nil {
		return err
	}
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	w, err := ix.newWriter()
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.updateDerived(); err != nil {
		return err
	}
	known, err := atlas.Load(w.tx, w.agents, w.config.Home)
	if err != nil {
		return err
	}
	choices, err := choose(w.tx, atlas.Draw(known))
	if err != nil {
		return err
	}
	if err := atlas.StoreChoices(w.tx, choices); err != nil {
		return err
	}
	return w.commit()
}

// AddWorkdir adds what another machine knew of a directory's repository, unless git has said so here.
func (im *Import) AddWorkdir(dir string, home project.Home) error {
	if patterns := im.w.ignored.patternsFor(home.Project); len(patterns) > 0 {
		im.w.ignored.patterns[dir] = patterns
	}
	if im.w.ignored.has(dir) || home.Checkout == "" || home.Project == "" {
		return nil
	}
	changed, err := im.Tx.Change(`INSERT INTO workdir (path, checkout, clone, project, from_git) VALUES (?1, ?2, ?3, ?3, TRUE)
		ON CONFLICT DO UPDATE SET checkout = ?2, clone = ?3, from_git = TRUE WHERE NOT from_git`, dir, home.Checkout, home.Project)
	if err != nil || !changed {
		return err
	}
	return atlas.MarkStale(im.Tx)
}

// AddWorktree adds a worktree that a transcript recorded.
func (im *Import) AddWorktree(tree transcript.Worktree) error {
	if im.w.ignored.has(tree.Path) {
		return nil
	}
	return im.w.addWorktree(tree)
}

// AddClone adds what another machine read of a repository. If this one has another repository at that
// path, it returns the remote, which the imported sessions there must then carry themselves.
func (im *Import) AddClone(clone atlas.Clone) (leftOut string, err error) {
	im.w.ignored.learn([]transcript.Repository{{Dir: clone.Path, URL: atlas.URLOf(clone.Remote)}})
	if im.w.ignored.has(clone.Path) {
		return "", nil
	}
	return atlas.ImportClone(im.Tx, clone)
}

// NoteRepositories takes what a transcript recorded before it is opened, since that may show that it is ignored.
func (im *Import) NoteRepositories(repositories []transcript.Repository) {
	im.w.ignored.learn(repositories)
}

// AddChoices adds merges and splits.
func (im *Import) AddChoices(choices []atlas.Choice) error {
	return atlas.StoreChoices(im.Tx, choices)
}
