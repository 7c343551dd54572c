package note

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/store"
)

// Notes come from a hub in two ways. The user's own, from another machine, are merged. Those of other
// people are copies, which only their authors change.

// MergeRewritten is [Book.Merge] for notes with whole histories, whose paths were rewritten on the way.
// rewrite does that to a note of this store's, so that a field which differs only so is left as it is.
func (b *Book) MergeRewritten(notes []Exported, deletions []Deletion, rewrite func(Note) Note) error {
	return (&merger{Book: b, tally: &Tally{}, rewrite: rewrite}).run(notes, deletions)
}

func (n *Exported) keepSpellingsOf(ours Exported, rewrite func(Note) Note) {
	rewritten := rewrite(ours.Note)
	for _, f := range fields() {
		// No edit changes these two, and each machine has its own paths for them.
		isPlace := f.name == "project" || f.name == "file"
		isSameVersion := ours.History[f.name].present() == n.History[f.name].present()
		if isPlace || isSameVersion || f.get(&rewritten) == f.get(&n.Note) {
			f.copy(&n.Note, &ours.Note)
		}
	}
}

// copyPrefix starts the uuid of another person's note, which goes on with the author's uuid for it, a
// slash and their name. So it can take the place of no other.
const copyPrefix = "hub/"

func personIn(uuid string) string {
	rest, isCopy := strings.CutPrefix(uuid, copyPrefix)
	if !isCopy {
		return ""
	}
	_, person, _ := strings.Cut(rest, "/")
	return person
}

// A Shown is the notes that one machine of another person's shows.
type Shown struct {
	Person    string
	Notes     []Exported // with whole histories
	Deletions []Deletion
}

// ReplaceCopies makes the store's copies of other people's notes just these. Where a person's machines
// differ, the later edit or the deletion stands. It reports whether any text was removed.
func (b *Book) ReplaceCopies(all []Shown) (hasRemoved bool, err error) {
	wanted := latestCopies(all)
	stored, err := store.All(b.tx, "SELECT "+columns+" FROM note WHERE uuid GLOB ?", (*Note).fields, copyPrefix+"*")
	if err != nil {
		return false, err
	}
	for _, old := range stored {
		old.clean()
		at := slices.IndexFunc(wanted, func(n Note) bool { return n.UUID == old.UUID })
		if at < 0 {
			hasRemoved = true
			if err := b.remove(old.ID); err != nil {
				return false, err
			}
			continue
		}
		wanted[at].ID = old.ID
		if wanted[at] == old {
			wanted = slices.Delete(wanted, at, at+1)
		}
	}
	for i := range wanted {
		if err := b.save(&wanted[i]); err != nil {
			return false, err
		}
	}
	return hasRemoved, nil
}

// latestCopies returns the notes to store, oldest first.
func latestCopies(all []Shown) (copies []Note) {
	uuidOf := func(uuid, person string) string { return copyPrefix + strings.ReplaceAll(uuid, "/", "") + "/" + person }
	latest := map[string]Exported{}
	for _, shown := range all {
		for _, n := range shown.Notes {
			n.UUID = uuidOf(n.UUID, shown.Person)
			if other, isKnown := latest[n.UUID]; !isKnown || n.UpdatedAt > other.UpdatedAt {
				latest[n.UUID] = n
			}
		}
	}
	for _, shown := range all {
		for _, d := range shown.Deletions {
			uuid := uuidOf(d.UUID, shown.Person)
			if n, isKnown := latest[uuid]; isKnown && d.History.covers(n.History) {
				delete(latest, uuid)
			}
		}
	}
	for _, n := range latest {
		n.ID = 0
		// Another person's rule is only something that they said.
		if !slices.Contains(Types(), n.Type) {
			n.addTags(n.Type)
			n.Type = Types()[0]
		}
		n.clean()
		copies = append(copies, n.Note)
	}
	slices.SortFunc(copies, func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), strings.Compare(a.UUID, b.UUID))
	})
	return copies
}

// IsCopy reports whether a uuid is of the form that another person's note is given.
func IsCopy(uuid string) bool { return strings.HasPrefix(uuid, copyPrefix) }
