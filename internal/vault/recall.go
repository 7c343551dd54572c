package vault

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/git"
)

// Recalled is what the vault has for a session.
type Recalled struct {
	Stats       Stats
	SessionNote string // from the root, if the session has one
	Branch      string

	// The profiles whose keywords are in the branch's name, and the notes about those, newest first.
	Profiles, DeadEnds, Deferred, Lessons, Decisions, Sessions []*Note
}

func (s Session) branch() string {
	return git.Repo{Dir: s.Dir}.Value("symbolic-ref", "--short", "--quiet", "HEAD")
}

func (v *Vault) profilesOf(branch string) (profiles []*Note, stems []string) {
	for _, n := range v.notes("subsystems", "areas") {
		if slices.ContainsFunc(n.List("keywords"), func(word string) bool { return strings.Contains(strings.ToLower(branch), strings.ToLower(word)) }) {
			profiles, stems = append(profiles, n), append(stems, n.Stem())
		}
	}
	return profiles, stems
}

// Recall reads the vault and changes nothing. Deferred items, decisions and sessions must be of the
// session's project, or of none; dead ends and lessons hold for all.
func (v *Vault) Recall(s Session) Recalled {
	notes := v.reported(v.notes(noteFolders()...))
	r := Recalled{Stats: v.count(notes), Branch: s.branch()}
	own := v.ownNote(slices.DeleteFunc(slices.Clone(notes), func(n *Note) bool { return n.folder() != "sessions" }), s.ID)
	if own != nil {
		r.SessionNote = own.Path
	}
	var stems []string
	if r.Profiles, stems = v.profilesOf(r.Branch); stems == nil {
		return r
	}
	notes = slices.DeleteFunc(notes, func(n *Note) bool {
		return n == own || !slices.ContainsFunc(n.Subsystems(), func(name string) bool {
			return slices.ContainsFunc(stems, func(stem string) bool { return strings.EqualFold(name, stem) })
		})
	})
	slices.SortFunc(notes, func(a, b *Note) int {
		return cmp.Or(strings.Compare(b.Date(), a.Date()), strings.Compare(b.Path, a.Path))
	})
	projects := []string{"", strings.ToLower(s.Project()), strings.ToLower(filepath.Base(s.Dir))}
	for _, n := range notes {
		switch isOurs := slices.Contains(projects, n.Word("project")); {
		case n.folder() == "dead-ends" && n.isActive():
			r.DeadEnds = append(r.DeadEnds, n)
		case n.folder() == "lessons" && n.isActive():
			r.Lessons = append(r.Lessons, n)
		case n.folder() == "deferred" && isOurs && n.isWaiting():
			r.Deferred = append(r.Deferred, n)
		case n.folder() == "decisions" && isOurs:
			r.Decisions = append(r.Decisions, n)
		case n.folder() == "sessions" && isOurs:
			r.Sessions = append(r.Sessions, n)
		}
	}
	return r
}

func (n *Note) folder() string {
	folder, _, _ := strings.Cut(n.Path, "/")
	return folder
}

func (n *Note) isWaiting() bool {
	return slices.Contains([]string{"open", "scheduled", "resurfaced"}, n.Status())
}
