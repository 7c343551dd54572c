package vault

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/text/slug"
	"lore/internal/written/page"
)

const hintsSection = "Pickup hints"

// Handoff shelves a session's note with hints for whoever picks it up, commits and pushes.
func (v *Vault) Handoff(s Session, hints string) (done Ended, err error) {
	done.Created, done.Gotchas = []string{}, []string{}
	err = v.locked(func() error {
		n, err := v.findSession(s)
		if err != nil {
			return err
		}
		hints = asHints(hints)
		// A second try, after a commit that failed, does not say it all twice.
		if hints != "" && !strings.Contains(strings.Join(n.Section(hintsSection), "\n"), hints) {
			n.Append(hintsSection, hints)
		}
		if err := v.end(n, "shelved"); err != nil {
			return err
		}
		done.Note, done.Status = n.Path, n.Status()
		if v.isRepository() {
			done.Committed, err = v.commit("session: shelve "+cmp.Or(n.Name("worktree"), s.Worktrees[0]), n.Path)
		}
		return err
	})
	if err != nil {
		return done, err
	}
	done.Pushed = v.pushIfAble()
	return done, nil
}

// asHints makes subsections of any sections in text, which would otherwise end the hints.
func asHints(text string) string {
	var parts []string
	for _, part := range page.New(text).Parts() {
		if part.Name != "" && !strings.EqualFold(part.Name, hintsSection) {
			parts = append(parts, "### "+part.Name)
		}
		parts = append(parts, part.Text)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// A Shelved is a session that was handed off.
type Shelved struct {
	Path     string   `json:"path"`
	Worktree string   `json:"worktree"`
	Ended    string   `json:"ended_at"`
	Hints    []string `json:"hints"`
}

func (n *Note) asShelved() Shelved {
	s := Shelved{n.Path, n.Name("worktree"), cmp.Or(n.Name("ended"), n.Name("started")), []string{}}
	for line := range strings.Lines(page.WithoutComments(strings.Join(n.Section(hintsSection), "\n"))) {
		line = strings.TrimSpace(line)
		if line != "" {
			s.Hints = append(s.Hints, strings.TrimPrefix(line, "- "))
		}
	}
	return s
}

// shelvedNotes returns them with the latest to end first.
func (v *Vault) shelvedNotes() []*Note {
	notes := slices.DeleteFunc(v.warnOfUnreadable(v.sessionNotes()), func(n *Note) bool { return !n.isShelved() })
	slices.SortStableFunc(notes, func(a, b *Note) int { return strings.Compare(b.asShelved().Ended, a.asShelved().Ended) })
	return notes
}

func (n *Note) isOfWorktree(name string) bool {
	own := n.Name("worktree")
	return own == name || slug.Of(name) != "" && slug.Of(own) == slug.Of(name)
}

// ListShelved returns the shelved sessions, of one worktree if that is given.
func (v *Vault) ListShelved(worktree string) []Shelved {
	list := []Shelved{}
	for _, n := range v.shelvedNotes() {
		if worktree == "" || n.isOfWorktree(worktree) {
			list = append(list, n.asShelved())
		}
	}
	return list
}

// Resume makes a shelved note active, and the session's own. target is a note's path, link
// or name, or a worktree; with none, it is the session's or its worktree's.
func (v *Vault) Resume(s Session, target string) (resumed Shelved, err error) {
	err = v.locked(func() error {
		notes := v.shelvedNotes()
		n := cmp.Or(v.ownNote(notes, s.ID), newestOf(notes, s.Worktrees...))
		if target != "" {
			stem := strings.TrimSuffix(path.Base(filepath.ToSlash(strings.Trim(target, "[]"))), ".md")
			i := slices.IndexFunc(notes, func(n *Note) bool { return n.Stem() == stem || n.isOfWorktree(target) })
			n = nil
			if i >= 0 {
				n = notes[i]
			}
		}
		if n == nil {
			return fmt.Errorf("no shelved session note matches %s; lore shelved lists them", cmp.Or(target, s.Worktrees[0]))
		}
		resumed = n.asShelved()
		n.Set("status", "active")
		n.Set("ended", "")
		if s.ID != "" && s.ID != n.Name("session_id") {
			n.Set("session_id", s.ID)
		}
		return n.Save(v.abs(n.Path))
	})
	return resumed, err
}
