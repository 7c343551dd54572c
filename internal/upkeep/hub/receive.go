package hub

import (
	"maps"
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/upkeep/hub/depot"
)

// A receiver stores parcels, each with its line in the ledger.
type receiver struct {
	im       *ingest.Import
	settings *Settings
	projects *land
	sharing  *redact.Sharing

	removed int // sessions
}

func (r *receiver) receive(arrivals []arrival, settled []depot.Shelf) error {
	hasOthersNotes := false
	for i := range arrivals {
		a := &arrivals[i]
		if err := r.store(a); err != nil {
			return err
		}
		hasOthersNotes = hasOthersNotes || a.Stream == notesStream && a.shelf.Machine.Person != r.settings.Person
	}
	for _, shelf := range settled {
		if err := saveMark(r.im.Tx, shelf, shelf.Mark); err != nil {
			return err
		}
	}
	if !hasOthersNotes {
		return nil
	}
	return copyOthersNotes(r.im, r.settings.Person, r.projects)
}

func (r *receiver) store(a *arrival) (err error) {
	var whole []byte
	switch isOwn := a.shelf.Machine.Person == r.settings.Person; {
	case isSessionStream(a.Stream):
		err = r.storeSession(a)
	case a.contents == nil:
	case a.Choices != nil:
		whole, err = a.sealed, takeChoices(r.im.Tx, a.Choices, r.projects.home)
	case isOwn:
		whole, err = a.sealed, r.mergeOwnNotes(a.shelf.Project, a.Notes)
	default:
		whole = a.sealed
	}
	if err != nil {
		return err
	}
	if a.shelf.Machine.ID == r.settings.MachineID { // it is merged, and the next push replaces it
		whole = nil
	}
	if err := saveMark(r.im.Tx, a.shelf, unseen); err != nil {
		return err
	}
	return r.im.Tx.Exec("INSERT OR REPLACE INTO hub_received (machine, project, stream, number, parcel) VALUES (?, ?, ?, ?, nullif(?, x''))",
		a.shelf.Machine.ID, a.shelf.Project.Key, a.Stream, a.Number, whole)
}

func (r *receiver) storeSession(a *arrival) error {
	folder := folderOf(keyOf(a.shelf), a.Stream)
	if a.After <= depot.Beginning {
		hadAny, err := r.im.DropPulled(folder)
		if err != nil {
			return err
		}
		if a.After == depot.Withdrawal && hadAny {
			r.removed++
			r.im.Scrub()
		}
	}
	if a.contents == nil {
		return nil
	}
	for i := range a.Session.Transcripts {
		if err := r.storeTranscript(a, folder, &a.Session.Transcripts[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *receiver) storeTranscript(a *arrival, folder string, t *transcriptPart) error {
	clone := atlas.HubClone(a.shelf.Project.Key, a.shelf.Project.Name)
	dirs := map[string]bool{}
	dirOf := func(relative string) string {
		dir := under(clone.Path, relative)
		dirs[dir] = true
		return dir
	}
	origin := ingest.Origin{
		Agent: a.Session.Agent, Session: a.Session.ID, Folder: folder, Name: t.Name, Wholeness: t.Wholeness,
		Contributor: ingest.Contributor{Machine: a.shelf.Machine.Name, Person: a.shelf.Machine.Person},
		Dir:         dirOf(t.Dir), ClientVersion: t.Version, Subagent: t.IsSubagent, Automatic: t.IsAutomatic, InheritedUntil: t.InheritedUntil,
	}
	messages := make([]ingest.KeptMessage, len(t.Messages))
	for i := range t.Messages {
		m, err := t.Messages[i].Kept()
		if err != nil {
			return err
		}
		m.Dir = dirOf(m.Dir)
		for j := range m.Touches {
			m.Touches[j].Path = under(clone.Path, m.Touches[j].Path)
		}
		for j := range m.Written {
			m.Written[j].Path = under(clone.Path, m.Written[j].Path)
		}
		messages[i] = m
	}
	responses := make([]ingest.KeptResponse, len(t.Responses))
	for i := range t.Responses {
		response, err := t.Responses[i].Kept()
		if err != nil {
			return err
		}
		response.Dir, response.Replaces = dirOf(response.Dir), true
		responses[i] = response
	}
	if err := r.im.AddPulledDirs(clone, slices.Collect(maps.Keys(dirs))); err != nil {
		return err
	}
	target, err := r.im.OpenPulled(origin)
	if err != nil || target == nil {
		return err
	}
	return target.AddKept(messages, responses, t.Batch())
}

// dropShelves removes all that was pulled from some shelves, and returns how many sessions that was. The
// user's own notes stay, since they are theirs wherever they were written.
func dropShelves(im *ingest.Import, isDropped func(shelfKey) bool) (sessions int, err error) {
	marks, err := loadMarks(im.Tx)
	if err != nil {
		return 0, err
	}
	for shelf := range marks {
		if !isDropped(shelf) {
			continue
		}
		streams, err := store.Column[int64](im.Tx, "DELETE FROM hub_received WHERE machine = ? AND project = ? RETURNING stream", shelf.machine, shelf.project)
		if err != nil {
			return 0, err
		}
		for _, stream := range streams {
			hadAny, err := im.DropPulled(folderOf(shelf, stream))
			if err != nil {
				return 0, err
			}
			if hadAny {
				sessions++
				im.Scrub()
			}
		}
		if err := im.Tx.Exec("DELETE FROM hub_shelf WHERE machine = ? AND project = ?", shelf.machine, shelf.project); err != nil {
			return 0, err
		}
	}
	return sessions, nil
}
