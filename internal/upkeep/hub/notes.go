package hub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/text/redact"
	"lore/internal/upkeep/hub/depot"
)

// A note goes on the shelf of its project. One of no known project goes only if everything is shared,
// and then only to the user's other machines.

// projectOf returns the project that a note is about, or nil.
func (l *land) projectOf(n *note.Note) *localProject {
	if n.ProjectPath != "" {
		if f, isKnown := l.locator.Folder(string(n.ProjectPath)); isKnown {
			return l.projects[f.Project]
		}
		// No session has begun there, or all that did have been forgotten.
		clone, _ := project.ReadClone(string(n.ProjectPath))
		return l.called(atlas.HubKey(clone.Remote, string(n.ProjectPath), l.home))
	}
	named := slices.DeleteFunc(l.inOrder(), func(p *localProject) bool { return p.path == "" || !samepath.SameName(p.Name, string(n.ProjectName)) })
	if len(named) != 1 {
		return nil
	}
	return named[0]
}

// outgoing returns a note without this machine's id and paths.
func (l *land) outgoing(n note.Note, sharing *redact.Sharing) note.Note {
	mask := sharing.HomeMask()
	masked := func(text note.Optional) note.Optional { return note.Optional(mask(string(text))) }
	if owner, relative := l.place(string(n.FilePath)); owner != "" && l.projects[owner] == l.projectOf(&n) {
		n.FilePath = note.Optional(relative)
	}
	if sharing.IsHome(string(n.ProjectPath)) {
		n.ProjectName = "~"
	}
	n.ID, n.ProjectName, n.ProjectPath, n.FilePath = 0, masked(n.ProjectName), "", masked(n.FilePath)
	n.Title, n.Body, n.Tags = mask(n.Title), masked(n.Body), masked(n.Tags)
	return n
}

// incoming returns a shelf's notes with this machine's folder for their project, or else only its name.
func (l *land) incoming(onHub depot.Project, notes []note.Exported) []note.Exported {
	name, path := onHub.Name, ""
	if p := l.withKey(onHub.Key); onHub.Key != "" && p != nil && !atlas.IsOnHub(p.path) {
		name, path = project.Name(p.path), p.path
	}
	notes = slices.Clone(notes)
	for i := range notes {
		n := &notes[i]
		n.ID, n.ProjectName, n.ProjectPath = 0, cmp.Or(note.Optional(name), n.ProjectName), note.Optional(path)
	}
	return notes
}

// shelfFor returns where a note goes, if it does. One whose project cannot be told by its name stays
// on the shelf that it has been on.
func (p *plan) shelfFor(n *note.Note, before []depot.Project) (shelf depot.Project, goes bool) {
	since, goes := p.settings.Share.Since, p.settings.Share.All
	about := p.projectOf(n)
	if about == nil && len(before) > 0 && before[0].Key != "" {
		about = p.called(before[0].Key)
	}
	if about != nil {
		shelf = about.Project
		since, goes = p.sharing(p.settings, about)
	}
	// A rule only cites a session, as an example of what the user keeps saying.
	isWithheld := p.isWithheld[string(n.SessionID)] && n.Type != note.Rule
	return shelf, goes && !isWithheld && n.Person == "" && scope.Instant(n.CreatedAt) >= since && !p.isIgnored(string(n.ProjectPath))
}

// withheldIDs returns the ids of the sessions that are held back or forgotten here, whose notes stay too.
func withheldIDs(tx *store.Tx, s *Settings) (map[string]bool, error) {
	ids, err := store.Column[string](tx, "SELECT session_key FROM tombstone")
	isWithheld := map[string]bool{}
	for _, id := range ids {
		isWithheld[id] = true
	}
	for _, held := range s.Held {
		isWithheld[held.Session] = true
	}
	return isWithheld, err
}

func (p *plan) addNotes(tx *store.Tx, sharing *redact.Sharing) error {
	everywhere, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return err
	}
	notes, err := note.List(tx, everywhere, note.Query{})
	if err != nil {
		return err
	}
	shelvesOf, err := p.shelvesOfNotes(tx)
	if err != nil {
		return err
	}
	if p.isWithheld, err = withheldIDs(tx, p.settings); err != nil {
		return err
	}
	parts := map[depot.Project]*notesPart{}
	for _, n := range notes {
		shelf, goes := p.shelfFor(&n, shelvesOf[n.UUID])
		if !goes {
			continue
		}
		exported, err := note.WithHistory(tx, n)
		if err != nil {
			return err
		}
		exported.Note = p.outgoing(n, sharing)
		parts[shelf] = cmp.Or(parts[shelf], &notesPart{})
		parts[shelf].Notes = append(parts[shelf].Notes, exported)
	}
	if err := p.addDeletions(tx, parts, shelvesOf); err != nil {
		return err
	}
	for _, shelf := range slices.SortedFunc(maps.Keys(parts), func(a, b depot.Project) int { return cmp.Compare(a.Key, b.Key) }) {
		slices.SortFunc(parts[shelf].Notes, func(a, b note.Exported) int {
			return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.UUID, b.UUID))
		})
		if err := p.addWhole(shelf, notesStream, &contents{Notes: parts[shelf]}); err != nil {
			return fmt.Errorf("the notes of %s: %w", cmp.Or(shelf.Name, "no project"), err)
		}
	}
	return nil
}

// addDeletions adds those of the notes that have been on a shelf which is still shared. A deletion does
// not say which project its note was of, and that of a private note must not go.
func (p *plan) addDeletions(tx *store.Tx, parts map[depot.Project]*notesPart, shelvesOf map[string][]depot.Project) error {
	deletions, err := note.Deletions(tx)
	for _, d := range deletions {
		for _, shelf := range shelvesOf[d.UUID] {
			if _, isShared := p.sharing(p.settings, p.called(shelf.Key)); isShared {
				parts[shelf] = cmp.Or(parts[shelf], &notesPart{})
				parts[shelf].Deletions = append(parts[shelf].Deletions, d)
			}
		}
	}
	return err
}

// shelvesOfNotes returns, by uuid, the projects under which any of the user's machines has sent a note.
func (p *plan) shelvesOfNotes(tx *store.Tx) (map[string][]depot.Project, error) {
	all, err := loadKept(tx, notesStream)
	if err != nil {
		return nil, err
	}
	err = tx.Each("SELECT project, contents FROM hub_sent WHERE stream = ? AND length(contents) > 0 ORDER BY project", func(row store.Row) error {
		c, err := unseal(row.Bytes(1), notesStream)
		all = append(all, kept{depot.Project{Key: string(row.Bytes(0))}, p.settings.Person, c})
		return err
	}, notesStream)
	if err != nil {
		return nil, err
	}
	shelvesOf := map[string][]depot.Project{}
	for _, k := range all {
		if k.person != p.settings.Person {
			continue
		}
		shelf := p.called(k.project.Key).Project
		for _, uuid := range k.Notes.uuids() {
			if !slices.Contains(shelvesOf[uuid], shelf) {
				shelvesOf[uuid] = append(shelvesOf[uuid], shelf)
			}
		}
	}
	return shelvesOf, nil
}

func (p *notesPart) uuids() (uuids []string) {
	for _, n := range p.Notes {
		uuids = append(uuids, n.UUID)
	}
	for _, d := range p.Deletions {
		uuids = append(uuids, d.UUID)
	}
	return uuids
}

func (r *receiver) mergeOwnNotes(onHub depot.Project, part *notesPart) error {
	rewrite := func(n note.Note) note.Note { return r.projects.outgoing(n, r.sharing) }
	return r.im.Notes.MergeRewritten(r.projects.incoming(onHub, part.Notes), part.Deletions, rewrite)
}

// copyOthersNotes brings the store's copies of other people's notes into line with the ledger.
func copyOthersNotes(im *ingest.Import, ownPerson string, projects *land) error {
	all, err := loadKept(im.Tx, notesStream)
	if err != nil {
		return err
	}
	var shown []note.Shown
	for _, k := range all {
		if k.person != ownPerson {
			shown = append(shown, note.Shown{Person: k.person, Notes: projects.incoming(k.project, k.Notes.Notes), Deletions: k.Notes.Deletions})
		}
	}
	hasRemoved, err := im.Notes.ReplaceCopies(shown)
	if hasRemoved {
		im.Scrub()
	}
	return err
}
