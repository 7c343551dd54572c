package vault

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/text/slug"
	"lore/internal/written/page"
)

// Recalled is what the vault has for a session.
type Recalled struct {
	Stats       Stats
	SessionNote string // from the root, if the session has one
	Branch      string

	// The profiles whose keywords are in the branch's name, and the notes about those, newest first.
	Profiles, DeadEnds, Deferred, Lessons, Decisions, Sessions []*Note

	open  []*Note // that may come due
	watch *watch
}

// branch asks git only where its files do not tell, since a hook has little time.
func (s Session) branch() string {
	home, isInRepository := project.FromGit(project.Clean(s.Dir), "")
	if !isInRepository {
		return ""
	}
	if branch := project.ReadHead(home.Checkout).Branch; branch != "" {
		return branch
	}
	return git.Repo{Dir: s.Dir}.Value("symbolic-ref", "--short", "--quiet", "HEAD")
}

func (v *Vault) profilesOf(branch string) (profiles []*Note, stems []string) {
	for _, n := range v.notes("subsystems", "areas") {
		if slices.ContainsFunc(n.Tags("keywords"), func(word string) bool { return strings.Contains(strings.ToLower(branch), strings.ToLower(word)) }) {
			profiles, stems = append(profiles, n), append(stems, n.Stem())
		}
	}
	return profiles, stems
}

// Recall reads the vault and changes nothing. Deferred items, decisions and sessions must be of the
// session's project, or of none; dead ends and lessons hold for all.
func (v *Vault) Recall(s Session) Recalled {
	cards := v.cards(noteFolders()...)
	r := Recalled{Stats: v.count(cards), Branch: s.branch(), watch: v.watch(s, hookGitTimeout)}
	r.open = v.notesOf(cards, func(c *card) bool { return c.IsWatched })
	own := v.ownNoteAmong(cards, s.ID)
	if own != nil {
		r.SessionNote = own.Path
	}
	r.Profiles, _ = v.profilesOf(r.Branch)
	if r.Profiles == nil {
		return r
	}
	isOfProfile := map[string]bool{} // by a subsystem's name
	notes := v.notesOf(cards, func(c *card) bool {
		return c.Path != r.SessionNote && slices.ContainsFunc(c.Subsystems, func(name string) bool {
			if _, isKnown := isOfProfile[name]; !isKnown {
				isOfProfile[name] = slices.ContainsFunc(r.Profiles, func(profile *Note) bool { return profile.goesBy(name) })
			}
			return isOfProfile[name]
		})
	})
	slices.SortFunc(notes, newestFirst)
	for _, n := range notes {
		switch isOurs := v.isOfProject(s, n); {
		case n.folder() == "dead-ends" && n.isActive():
			r.DeadEnds = append(r.DeadEnds, n)
		case n.folder() == "lessons" && n.isActive():
			r.Lessons = append(r.Lessons, n)
		case n.folder() == "deferred" && isOurs && n.isWaiting():
			r.Deferred = append(r.Deferred, n)
		case n.folder() == "decisions" && isOurs:
			r.Decisions = append(r.Decisions, n)
		case n.folder() == "sessions" && isOurs && (n.isOver() || n.hasText()):
			r.Sessions = append(r.Sessions, n)
		}
	}
	return r
}

func newestFirst(a, b *Note) int {
	return cmp.Or(strings.Compare(b.Date(), a.Date()), strings.Compare(b.Path, a.Path))
}

// goesBy reports whether a profile has that file name or name, however it is spelt.
func (n *Note) goesBy(name string) bool {
	if name == n.Stem() {
		return true
	}
	wanted := slug.Of(name)
	return wanted != "" && (wanted == slug.Of(n.Stem()) || wanted == slug.Of(n.Text("name")))
}

// hasText reports whether any section has more than its prompt.
func (n *Note) hasText() bool {
	return slices.ContainsFunc(n.Parts()[1:], func(part page.Part) bool { return strings.TrimSpace(page.WithoutComments(part.Text)) != "" })
}

func (n *Note) folder() string { return folderOf(n.Path) }

func folderOf(path string) string {
	folder, _, _ := strings.Cut(path, "/")
	return folder
}

func (n *Note) isWaiting() bool {
	return slices.Contains([]string{"open", "scheduled", "resurfaced"}, n.Status())
}
