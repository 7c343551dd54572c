package vault

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lore/internal/system/project"
	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
	"lore/internal/written/page"
)

// reuseWithin is how long a note is taken up again by a session that has no id.
const reuseWithin = 30 * time.Minute

// A Session says whose note is meant.
type Session struct {
	ID        string
	Worktrees []string // the names that its worktree goes by, the best first
	Dir       string

	// Names and Remotes are the others that its project goes by, if the index was asked.
	Names, Remotes []string
}

// SessionHere fills in what the flags left empty, from the environment and the folder.
func SessionHere(id, worktree, dir string, getenv func(string) string) Session {
	s := Session{ID: cmp.Or(id, getenv("CLAUDE_CODE_SESSION_ID"), getenv("CLAUDE_SESSION_ID")), Dir: dir, Worktrees: []string{worktree}}
	if worktree != "" {
		return s
	}
	here := project.Clean(cmp.Or(getenv("CLAUDE_PROJECT_DIR"), dir))
	if _, below, found := strings.Cut(here, "/.claude/worktrees/"); found {
		s.Worktrees[0], _, _ = strings.Cut(below, "/")
	} else if home, ok := project.FromGit(here, ""); ok && getenv("CLAUDE_PROJECT_DIR") == "" {
		s.Worktrees[0] = path.Base(home.Checkout)
	} else {
		s.Worktrees[0] = path.Base(here)
	}
	s.Worktrees = append(s.Worktrees, filepath.Base(dir))
	return s
}

// ErrNoSessionNote is returned when a session has no note.
var ErrNoSessionNote = errors.New("no session note")

// sessionNotes returns them newest first, by name.
func (v *Vault) sessionNotes() []*Note { return newestNamesFirst(v.notes("sessions")) }

func newestNamesFirst(notes []*Note) []*Note {
	slices.SortStableFunc(notes, func(a, b *Note) int { return strings.Compare(b.Stem(), a.Stem()) })
	return notes
}

func (n *Note) isShelved() bool { return n.Status() == "shelved" || n.Status() == "handoff" }

func (n *Note) isOver() bool {
	return n.isShelved() || n.Status() == "complete" || n.Status() == "finalized"
}

func (v *Vault) modified(n *Note) time.Time {
	if info, err := os.Stat(v.abs(n.Path)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// ownNote returns the note with the session's id: of several, the open one last written to.
// One that cannot be read counts if the id is in it, so that another is not taken for it.
func (v *Vault) ownNote(notes []*Note, id string) (own *Note) {
	for _, n := range notes {
		isOwn := n.Name("session_id") == id
		if n.Err != nil {
			data, _ := textfile.ReadBytes(v.abs(n.Path), 1)
			isOwn = strings.Contains(string(data), id)
		}
		if id != "" && isOwn && (own == nil || !n.isOver() && (own.isOver() || v.modified(n).After(v.modified(own)))) {
			own = n
		}
	}
	return own
}

// ownNoteAmong is [Vault.ownNote] that reads only the notes which could be the one.
func (v *Vault) ownNoteAmong(cards []card, id string) *Note {
	notes := v.notesOf(cards, func(c *card) bool {
		return id != "" && folderOf(c.Path) == "sessions" && (c.SessionID == id || c.isUnreadable())
	})
	return v.ownNote(newestNamesFirst(notes), id)
}

func newestOf(notes []*Note, worktrees ...string) *Note {
	for _, name := range worktrees {
		for _, n := range notes {
			if n.Name("worktree") == name || n.Name("worktree") == "" && strings.HasSuffix(n.Stem(), "-"+fileSafe(name)) {
				return n
			}
		}
	}
	return nil
}

// findSession returns the note with the session's id, else the newest of its worktree.
func (v *Vault) findSession(s Session) (*Note, error) {
	notes := v.sessionNotes()
	n := cmp.Or(v.ownNote(notes, s.ID), newestOf(notes, s.Worktrees...))
	switch {
	case n == nil:
		return nil, fmt.Errorf("%w for the worktree %s; lore session-note --create starts one", ErrNoSessionNote, s.Worktrees[0])
	case n.Err != nil:
		return nil, fmt.Errorf("cannot read the session note, so it was left as it is: %w", n.Err)
	case s.ID != "" && !slices.Contains([]string{"", s.ID}, n.Name("session_id")):
		v.warnf("no note has this session's id, so this is the newest of the worktree: %s", n.Path)
	}
	return n, nil
}

// SessionNote returns the path of a session's note, from the root.
func (v *Vault) SessionNote(s Session) (string, error) {
	n, err := v.findSession(s)
	if err != nil {
		return "", err
	}
	return n.Path, nil
}

func fileSafe(name string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|[]#^`, r) {
			return '-'
		}
		return r
	}, name)
}

// A sessionStart is what a new session note says.
type sessionStart struct {
	ID       string    `json:"id"`
	Project  string    `json:"project"`
	Worktree string    `json:"worktree"`
	Branch   string    `json:"branch"`
	Time     time.Time `json:"time"`
}

func (v *Vault) startOf(s Session) sessionStart {
	return sessionStart{ID: s.ID, Project: v.project(s), Worktree: s.Worktrees[0], Branch: s.branch(), Time: v.Now.UTC()}
}

// StartSession returns the path of a session's open note, which it makes if there is none.
// Each id has a note of its own; only a session without one shares its worktree's.
func (v *Vault) StartSession(s Session, body string) (relative string, err error) {
	start := v.startOf(s)
	v.repairGuard(false)
	err = v.locked(func() (err error) {
		relative, err = v.startSession(start, body)
		return err
	})
	return relative, err
}

// StartSessionSoon is [Vault.StartSession] for a hook. It may return [ErrQueued].
func (v *Vault) StartSessionSoon(s Session) error {
	start := v.startOf(s)
	v.repairGuard(false)
	return v.applyOrQueue(change{Start: &start})
}

// startSession needs the lock held.
func (v *Vault) startSession(start sessionStart, body string) (relative string, err error) {
	var n *Note
	if start.ID != "" {
		n = v.ownNoteAmong(v.cards("sessions"), start.ID)
	} else if recent := newestOf(v.sessionNotes(), start.Worktree); recent != nil && start.Time.Sub(v.modified(recent)) < reuseWithin {
		n = recent
	}
	switch {
	case n == nil || n.isOver():
		name := start.Time.Format("2006-01-02-1504-") + fileSafe(start.Worktree)
		n, err = v.saveDated("sessions", name, v.renderSession(start.ID, start.Project, start.Worktree, start.Branch, start.Time, body))
	case n.Err != nil:
		err = n.Err
	case body != "":
		n.Append(KindNamed("session").lead, body)
		err = n.Save(v.abs(n.Path))
	}
	if err != nil {
		return "", err
	}
	return n.Path, nil
}

// renderSession gives the note the subsystems that its branch matches, for its harvest to inherit.
func (v *Vault) renderSession(id, project, worktree, branch string, started time.Time, body string) *page.Page {
	_, subsystems := v.profilesOf(branch)
	fields := map[string]string{
		"project": project, "worktree": worktree, "started": started.Format(time.RFC3339), "session_id": id, "branch": branch, "subsystems": strings.Join(subsystems, ","),
	}
	intro := fmt.Sprintf("# Session: %s\n\nStarted %s UTC on branch `%s` in project `%s`.\n\n", fileSafe(worktree), started.Format("2006-01-02 15:04"), cmp.Or(branch, "none"), project)
	return v.render(&Draft{Kind: KindNamed("session"), Fields: fields, Body: body}, intro)
}

// Tidy deletes a session's note if it is, to the byte, as it was started, and no harvest waits for it.
// It may return [ErrQueued].
func (v *Vault) Tidy(s Session) error { return v.applyOrQueue(change{Tidy: &s.ID}) }

// tidy needs the lock held.
func (v *Vault) tidy(id string) error {
	n := v.ownNote(v.sessionNotes(), id)
	if n == nil {
		return nil
	}
	started, _ := time.Parse(time.RFC3339, n.Name("started")) // one with no time is not as it was
	untouched := v.renderSession(id, n.Text("project"), n.Text("worktree"), n.Text("branch"), started, "")
	if n.Source() != untouched.Source() || v.awaitsFinish(id) {
		return nil
	}
	return safefile.Remove(v.abs(n.Path))
}

func (v *Vault) end(n *Note, status string) error {
	n.Set("status", status)
	n.Set("ended", v.Now.UTC().Format(time.RFC3339))
	return n.Save(v.abs(n.Path))
}
