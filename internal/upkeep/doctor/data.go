package doctor

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"lore/internal/answer/dashboard"
	"lore/internal/index/fulltext"
	"lore/internal/index/ingest"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/text/shell"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/repair"
	"lore/internal/upkeep/setup"
	"lore/internal/upkeep/status"
	"lore/internal/written/vault"
)

func (e *exam) checkConfig() string {
	var err error
	if e.config, err = config.Load(e.Getenv); err != nil {
		e.config = config.Locate(e.Getenv)
		e.problem("mend that file, or move it away", "%v", err)
	}
	for _, warning := range e.config.Warnings {
		e.advise("correct it, or take it out", "%s", warning)
	}
	if _, err := os.Stat(e.config.File()); err != nil {
		return "the defaults; there is no " + e.config.File()
	}
	return e.config.File()
}

func (e *exam) checkModes() string {
	if _, err := os.Stat(e.config.StateDir); err != nil || runtime.GOOS == "windows" {
		return ""
	}
	for _, path := range append([]string{e.config.StateDir}, setup.Data(e.config)...) {
		info, err := os.Stat(path)
		// The user's editor or SQLite's driver makes these, and the folder's own mode covers them.
		isOthers := path == e.config.File() || path == e.config.IgnoreFile() || strings.HasSuffix(path, "-shm")
		if err != nil || isOthers || info.Size() == 0 && !info.IsDir() {
			continue
		}
		want := os.FileMode(0o600)
		if info.IsDir() {
			want = 0o700
		}
		if mode := info.Mode().Perm(); mode&0o077 != 0 || mode&want != want {
			e.problem(fmt.Sprintf("chmod %o %s", want, shell.Quote(path)), "%s has mode %o, and should be yours alone to read and write", path, mode)
		}
	}
	return "only you can read " + e.config.StateDir
}

func (e *exam) checkStore() {
	var s *store.Store
	e.run("database", func() (text string) {
		s, text = e.openStore()
		return text
	})
	if s == nil {
		e.run("model", func() string { return e.checkModel(nil) })
		return
	}
	defer s.Close()
	inStore := func(name string, check func(*store.Tx) string) {
		e.run(name, func() (text string) {
			if err := s.Read(func(tx *store.Tx) error { text = check(tx); return nil }); err != nil {
				e.problem("run lore doctor again", "%v", err)
			}
			return text
		})
	}
	inStore("full-text index", e.checkText)
	inStore("model", e.checkModel)
	e.run("transcripts", func() string { return e.checkTranscripts(s) })
}

// openStore returns no store unless it is sound.
func (e *exam) openStore() (*store.Store, string) {
	path := store.PathIn(e.config.StateDir)
	s, err := store.Peek(e.config.StateDir)
	var version int
	if err == nil {
		if version, err = s.Check(); err == nil && version == store.SchemaVersion() {
			if isUnfinished, _ := repair.IsUnfinished(s); isUnfinished { // it was just read whole
				e.problem("lore doctor --repair", "a repair was stopped before it had recovered the history")
			}
			return s, fmt.Sprintf("%s is sound, at schema %d", path, version)
		}
		_ = s.Close() // it was only read
	}
	switch {
	case err == nil:
		e.advise("lore index migrates it", "%s is at schema %d of %d", path, version, store.SchemaVersion())
	case errors.Is(err, os.ErrNotExist):
		e.advise("lore index", "there is no %s yet", path)
	case errors.Is(err, store.ErrForeign):
		e.problem("if it is the graph plugin's, lore index moves it in; otherwise move it away", "%s is not lore's database", path)
	case errors.Is(err, store.ErrNewer):
		e.problem("upgrade lore", "%s was written by a newer lore", path)
	case errors.Is(err, store.ErrDamaged):
		e.problem("lore doctor --repair sets it aside, and recovers what it can; do not delete it", "%s is damaged", path)
	default:
		e.problem("see that you can read and write it and its folder", "%v", err)
	}
	return nil, ""
}

func (e *exam) checkText(tx *store.Tx) string {
	index, err := fulltext.NewReader(tx)
	if err == nil {
		err = index.Check()
	}
	if err != nil {
		e.problem("lore index --rebuild", "%s", cause(err))
		return ""
	}
	return fmt.Sprintf("all of it decodes, for %d texts", index.Docs)
}

// cause leaves off an error's own advice.
func cause(err error) string {
	text, _, _ := strings.Cut(err.Error(), "; ")
	return text
}

func (e *exam) checkModel(tx *store.Tx) string {
	dir, err := e.Vectors.Try(tx)
	switch {
	case errors.Is(err, vector.ErrNoModel):
		e.advise("lore embed", "there is no embedding model, so search is by keyword only")
	case errors.Is(err, vector.ErrModelGone):
		e.problem("name its folder in LORE_MODEL, or run lore embed to download one", "%s", cause(err))
	case errors.Is(err, vector.ErrDamaged):
		e.problem("lore embed --rebuild", "%s", cause(err))
	case err != nil && e.config.Model != "":
		e.problem("put a whole model there, or unset LORE_MODEL", "%v", err)
	case err != nil:
		e.problem("lore embed downloads the model again", "%s", cause(err))
	case tx != nil:
		if c, err := vector.ReadCoverage(tx); err == nil && (c.Model == "" || c.Pending > c.EmbeddedMessages/10) {
			e.advise("lore embed", "the model in %s works, but not all has been embedded with it yet", dir)
		}
	}
	return "ran an inference with " + dir
}

func (e *exam) checkTranscripts(s *store.Store) string {
	all := agents.All(e.config)
	waiting, oldest, err := (&ingest.Indexer{Store: s, Config: e.config, Agents: all}).Backlog()
	var held status.Status
	if err == nil {
		err = s.Read(func(tx *store.Tx) (err error) {
			held, err = status.Read(tx, s.Path, all)
			return err
		})
	}
	const atWork = 10 * time.Minute // a session that is going on is always a little ahead
	switch {
	case err != nil:
		e.problem("lore index", "%v", err)
	case waiting > 0 && time.Since(oldest) > atWork:
		e.advise("lore index; lore setup makes that happen by itself", "transcripts not yet indexed: %d, the oldest from %s", waiting, oldest.Format(time.DateOnly))
	case waiting > 0:
		e.advise("lore index, or any query", "transcripts not yet indexed: %d, all just written", waiting)
	case held.Files+held.Sessions == 0:
		e.advise(`set CLAUDE_CONFIG_DIR, or "transcript_dirs" in config.json, if yours are elsewhere`, "there are none in %s", strings.Join(held.Folders, ", "))
	}
	if held.UnreadableFiles > 0 {
		e.problem("lore status --problems names them; then lore index tries again", "files or folders that cannot be read: %d", held.UnreadableFiles)
	}
	return fmt.Sprintf("all %d files are indexed", held.Files)
}

func (e *exam) checkLog() string {
	entries, err := logfile.Read(e.config.StateDir)
	if err != nil {
		e.problem("see that you can read it", "%v", err)
	}
	var last logfile.Entry
	count := 0
	for _, entry := range entries {
		// The daemon is asked how it is now.
		if entry.Level == "error" && entry.Source != "daemon" && time.Since(entry.Time) < 24*time.Hour {
			last, count = entry, count+1
		}
	}
	if count > 0 {
		e.problem("lore logs shows them; once their cause is mended, delete "+shell.Quote(logfile.PathIn(e.config.StateDir))+" or wait a day",
			"errors of hooks and background work in the last day: %d. The last, from %s: %s", count, last.Source, last.Message)
	}
	return "no hook has failed in the last day"
}

func (e *exam) checkVault() string {
	root := e.config.Vault
	if !vault.Exists(root, e.config.VaultIsNamed) {
		if e.config.VaultIsNamed {
			e.problem("lore init "+shell.Quote(root)+", or correct LORE_VAULT", "LORE_VAULT names %s, which is no folder", root)
		}
		return ""
	}
	if fault, remedy := (&vault.Vault{Root: root}).GuardFault(); fault != "" {
		e.problem(remedy, "%s: %s", root, fault)
	}
	return root + " has its guard"
}

func (e *exam) checkRetention() string {
	if r := dashboard.Sweep(e.config, e.WorkDir); r != nil {
		e.advise("raise cleanupPeriodDays in "+r.File+", as lore setup offers to", "Claude Code deletes transcripts after %d days", r.Days)
	}
	return "Claude Code keeps transcripts for a year or more"
}
