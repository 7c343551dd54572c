package note

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"lore/internal/store"
)

// Two stores merge a note field by field. A value gives way only to one whose history has seen it.
// If neither has seen the other, tags are joined, and for any other field the value of the note that
// was changed later stands, while a second note keeps the other. A deletion is an edit like any
// other: it takes only a note that it has seen all of.

// ConflictTag marks the note that keeps the other side of a conflict.
const ConflictTag = "conflict"

// A Tally says what a merge did.
type Tally struct {
	Added      int `json:"notes_added"`
	Updated    int `json:"notes_updated"`
	Renumbered int `json:"notes_renumbered"` // of those added
	Deleted    int `json:"notes_deleted"`

	Older       int `json:"notes_newer_here"`   // the import had only earlier versions of them
	DeletedHere int `json:"notes_deleted_here"` // and so left out

	// Undeleted are the ids of the notes that one store deleted and the other edited. They stay.
	Undeleted []int64    `json:"notes_kept_for_an_edit,omitempty"`
	Conflicts []Conflict `json:"note_conflicts,omitempty"`
}

// A Conflict is a note that both stores changed, and the note that has the other text.
type Conflict struct {
	ID      int64 `json:"id"`
	OtherID int64 `json:"other_id"`
}

// A merger is one run of [Book.Merge].
type merger struct {
	*Book
	tally *Tally
	seen  map[string]string // the values of the notes so far, by uuid

	// These get their ids last, so that none takes one that another note could have kept.
	displaced []Exported
	others    map[int64]Note // by the id of the note that each is in conflict with

	rewrite func(Note) Note // nil unless the notes came by a hub; see [Book.MergeRewritten]
}

// Merge adds the notes and deletions of another store. A new note keeps its id unless that is taken.
func (b *Book) Merge(notes []Exported, deletions []Deletion, tally *Tally) error {
	return (&merger{Book: b, tally: tally}).run(notes, deletions)
}

func (m *merger) run(notes []Exported, deletions []Deletion) error {
	m.seen, m.others = map[string]string{}, map[int64]Note{}
	for _, n := range notes {
		if err := m.merge(n); err != nil {
			return err
		}
	}
	for _, n := range m.displaced {
		if err := m.addDisplaced(n); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.others)) {
		if err := m.addOther(id, m.others[id]); err != nil {
			return err
		}
	}
	for _, d := range deletions {
		if err := m.mergeDeletion(d); err != nil {
			return err
		}
	}
	return nil
}

func (b *Book) byUUID(uuid string) (n Note, exists bool, err error) {
	n, exists, err = store.First(b.tx, "SELECT "+columns+" FROM note WHERE uuid = ?", (*Note).fields, uuid)
	n.clean()
	return n, exists, err
}

func (m *merger) merge(theirs Exported) error {
	theirs.Type = cmp.Or(theirs.Type, Types()[0])
	theirs.UpdatedAt = cmp.Or(theirs.UpdatedAt, theirs.CreatedAt)
	theirs.clean()
	if theirs.UUID == "" {
		if err := m.deriveUUID(&theirs.Note); err != nil {
			return err
		}
	}
	if values, isRepeated := m.seen[theirs.UUID]; isRepeated && values == theirs.values() {
		return nil
	} else if isRepeated {
		return fmt.Errorf(`two notes have the uuid %s; if %q is a new one, take out its "uuid" and "versions"`, theirs.UUID, theirs.Title)
	}
	m.seen[theirs.UUID] = theirs.values()
	stored, exists, err := m.byUUID(theirs.UUID)
	if err != nil {
		return err
	}
	if !exists {
		return m.mergeNew(theirs)
	}
	ours, err := WithHistory(m.tx, stored)
	if err != nil {
		return err
	}
	if m.rewrite != nil {
		theirs.keepSpellingsOf(ours, m.rewrite)
		return m.mergeVersions(ours, theirs)
	}
	if theirs.History == nil && theirs.UpdatedAt == theirs.CreatedAt && ours.UpdatedAt == ours.CreatedAt {
		theirs.History = ours.History // no store has changed it, so whatever differs was typed into the export
	}
	var isEditedByHand bool
	theirs.History, isEditedByHand = theirs.History.upTo(&theirs.Note)
	if isEditedByHand && !ours.History.covers(theirs.History) {
		if err := theirs.check(); err != nil {
			return fmt.Errorf("note #%d was edited in the export: %w", ours.ID, err)
		}
		theirs.UpdatedAt = max(TimeOf(time.Now()), theirs.UpdatedAt+second)
	}
	return m.mergeVersions(ours, theirs)
}

// deriveUUID names a note of the graph plugin's, which has none, by what an edit does not
// change. Two that differ with no edit between them are two notes after all.
func (b *Book) deriveUUID(n *Note) error {
	identity := fmt.Appendf(nil, "%d %d %q", n.ID, n.CreatedAt, n.ProjectName)
	n.UUID = uuid.NewSHA1(uuid.NameSpaceOID, identity).String()
	other, exists, err := b.byUUID(n.UUID)
	if n.ID == 0 || exists && other.UpdatedAt == n.UpdatedAt && other.Text() != n.Text() {
		n.UUID = uuid.NewSHA1(uuid.NameSpaceOID, append(identity, n.Text()...)).String()
	}
	return err
}

func (m *merger) mergeNew(n Exported) error {
	if m.rewrite == nil {
		n.History, _ = n.History.upTo(&n.Note)
	}
	deletion, err := loadHistory(m.tx, n.UUID)
	if err != nil {
		return err
	}
	if deletion.DeletedAt != 0 && deletion.History.covers(n.History) {
		m.tally.DeletedHere++
		return nil
	}
	isTaken, err := store.Value[bool](m.tx, "SELECT 1 FROM note WHERE id = ?", n.ID)
	if err != nil {
		return err
	}
	if isTaken || n.ID < 1 || n.ID > math.MaxInt32 {
		m.displaced = append(m.displaced, n)
		return nil
	}
	return m.add(&n)
}

func (m *merger) addDisplaced(n Exported) error {
	if n.ID != 0 {
		m.tally.Renumbered++
	}
	n.ID = 0
	return m.add(&n)
}

func (m *merger) add(n *Exported) error {
	before, err := loadHistory(m.tx, n.UUID)
	if err != nil {
		return err
	}
	if err := m.save(&n.Note); err != nil {
		return err
	}
	m.tally.Added++
	if before.DeletedAt != 0 {
		m.tally.Undeleted = append(m.tally.Undeleted, n.ID)
		n.History = n.History.outliving(before.History)
	}
	return m.saveHistory(n.UUID, 0, n.History)
}

// mergeVersions gives the same result in both stores, whichever is ours.
func (m *merger) mergeVersions(ours, theirs Exported) error {
	if ours.History.covers(theirs.History) && !theirs.History.covers(ours.History) {
		m.tally.Older++
	}
	later, earlier := &ours, &theirs
	if cmp.Or(cmp.Compare(theirs.UpdatedAt, ours.UpdatedAt), strings.Compare(theirs.History.presents(), ours.History.presents())) > 0 {
		later, earlier = earlier, later
	}
	merged := Exported{Note: later.Note, History: History{}}
	var inConflict []field
	for _, f := range fields() {
		ofLater, ofEarlier := later.History[f.name], earlier.History[f.name]
		merged.History[f.name] = ofLater.joined(ofEarlier)
		switch laterCovers, earlierCovers := ofLater.covers(ofEarlier), ofEarlier.covers(ofLater); {
		case earlierCovers && !laterCovers:
			f.copy(&merged.Note, &earlier.Note)
			merged.History[f.name] = ofEarlier.joined(ofLater)
		case laterCovers && !earlierCovers, f.get(&later.Note) == f.get(&earlier.Note):
		case f.name == "tags":
			before := merged.Note
			merged.addTags(earlier.TagList()...)
			merged.History = merged.History.after(&before, &merged.Note)
		default:
			inConflict = append(inConflict, f)
		}
	}
	merged.ID, merged.CreatedAt = ours.ID, ours.CreatedAt
	if len(inConflict) > 0 {
		m.others[ours.ID] = otherSide(merged.Note, earlier, inConflict)
	}
	if merged.values() != ours.values() {
		m.tally.Updated++
	}
	if merged.Note != ours.Note {
		if err := m.save(&merged.Note); err != nil {
			return err
		}
	}
	return m.saveHistory(merged.UUID, 0, merged.History)
}

func (n *Note) values() string {
	var values strings.Builder
	for _, f := range fields() {
		values.WriteString(f.get(n) + "\x00")
	}
	return values.String()
}

// otherSide returns the note that keeps the values which lost. Every store gives it the same uuid.
func otherSide(merged Note, lost *Exported, inConflict []field) Note {
	other, identity := merged, merged.UUID
	for _, f := range inConflict {
		f.copy(&other, &lost.Note)
		identity += " " + lost.History[f.name].present()
	}
	other.ID, other.UUID = 0, uuid.NewSHA1(uuid.NameSpaceOID, []byte(identity)).String()
	other.UpdatedAt = other.CreatedAt
	other.addTags(ConflictTag)
	return other
}

func (m *merger) addOther(id int64, other Note) error {
	history, err := loadHistory(m.tx, other.UUID)
	if err != nil || history.History != nil { // the other store has seen to it already
		return err
	}
	if err := m.save(&other); err != nil {
		return err
	}
	m.tally.Conflicts = append(m.tally.Conflicts, Conflict{ID: id, OtherID: other.ID})
	history.History, _ = history.History.upTo(&other)
	return m.saveHistory(other.UUID, 0, history.History)
}

func (m *merger) mergeDeletion(theirs Deletion) error {
	if theirs.UUID == "" || theirs.DeletedAt == 0 || !theirs.History.IsWhole() {
		return errors.New(`a deleted note needs a "uuid", a "deleted_at" and the "versions" of each field`)
	}
	stored, exists, err := m.byUUID(theirs.UUID)
	if err != nil {
		return err
	}
	if exists {
		ours, err := WithHistory(m.tx, stored)
		if err != nil {
			return err
		}
		if !theirs.History.covers(ours.History) {
			m.tally.Undeleted = append(m.tally.Undeleted, ours.ID)
			return m.saveHistory(ours.UUID, 0, ours.History.outliving(theirs.History))
		}
		m.tally.Deleted++
		if err := m.remove(ours.ID); err != nil {
			return err
		}
	}
	ours, err := loadHistory(m.tx, theirs.UUID)
	if err != nil {
		return err
	}
	for name, versions := range ours.History {
		all := slices.Concat(versions, theirs.History[name])
		slices.Sort(all)
		theirs.History[name] = slices.Compact(all) // none of them is the present one any more
	}
	return m.saveHistory(theirs.UUID, max(ours.DeletedAt, theirs.DeletedAt), theirs.History)
}
