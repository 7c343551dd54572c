// Package original owns going back from a stored message to the records that it was read from.
//
// Those may be in the transcript, in any of the archive's copies of it, or in a fork. Any of these
// may have changed since, so whoever reads one checks that it is still the message that was stored.
package original

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A Placement is where a source has a message.
type Placement struct{ Source, Seq, Place, Offset, ResultOffset int64 }

// PlacementColumns are those of a message, or of a copy of one, that [Placement.Fields] takes.
const PlacementColumns = "source_id, seq, place_id, record_offset, result_offset"

// Fields is for scanning a row.
func (p *Placement) Fields() []any {
	return []any{&p.Source, &p.Seq, &p.Place, &p.Offset, &p.ResultOffset}
}

// InForks lists where other sources than its owner have a message.
func InForks(tx *store.Tx, message int64) ([]Placement, error) {
	return store.All(tx, "SELECT "+PlacementColumns+" FROM message_copy WHERE message_id = ?", (*Placement).Fields, message)
}

// A Finder opens sources wherever they still are. It is for one goroutine, and must be closed.
type Finder struct {
	tx      *store.Tx
	agents  []transcript.Agent
	archive archive.Archive
	sources map[int64]*source
	open    []*Copy
}

type source struct {
	archive.Key
	folder, name     string
	gone, isImported bool
	onDisk           *Copy

	// The archive may have several copies of a transcript that was replaced. The latest is first.
	archived   []*Copy
	archiveErr error
}

// NewFinder takes lore's folder, which holds the archive.
func NewFinder(tx *store.Tx, agents []transcript.Agent, stateDir string) *Finder {
	return &Finder{tx: tx, agents: agents, archive: archive.In(stateDir), sources: map[int64]*source{}}
}

// Close releases every copy.
func (f *Finder) Close() {
	for _, open := range f.open {
		open.close()
	}
}

// Search gives read each copy of a source, until it finds what it wants. If it never does, lost says
// why in words for the user. An error is the store's.
func (f *Finder) Search(sourceID int64, read func(*Copy) (isFound bool, err error)) (lost string, err error) {
	s, err := f.source(sourceID)
	if err != nil {
		return "the index cannot be read", err
	}
	if s.isImported || s.onDisk.Agent == nil {
		return "this history was imported, pulled or moved in, so it has no transcript", nil
	}
	var readErr error
	has := func(c *Copy) (isFound bool) {
		f.makeRoomFor(c)
		isFound, readErr = read(c)
		return isFound && readErr == nil
	}
	if !s.gone && has(s.onDisk) || slices.ContainsFunc(f.archivedCopies(s), has) {
		return "", nil
	}
	lost = "its transcript has changed or cannot be read"
	if s.gone {
		lost = "its transcript is gone"
	}
	if errors.Is(cmp.Or(s.archiveErr, readErr), archive.ErrDamaged) {
		return lost + ", and the archive's copy is damaged", nil
	}
	return lost + ", and the archive has no copy of it", nil
}

func (f *Finder) source(id int64) (*source, error) {
	if known := f.sources[id]; known != nil {
		return known, nil
	}
	var generation int64
	s, _, err := store.First(f.tx, `SELECT source.agent, key, folder, name, generation, source.gone, import_key <> 0
		FROM source JOIN session ON session.id = session_id WHERE source.id = ?`,
		func(s *source) []any {
			return []any{&s.Agent, &s.Session, &s.folder, &s.name, &generation, &s.gone, &s.isImported}
		}, id)
	if err != nil {
		return nil, err
	}
	s.name = ingest.FileName(s.name, generation)
	s.onDisk = &Copy{Agent: transcript.AgentNamed(f.agents, s.Agent), path: filepath.Join(s.folder, s.name)}
	f.sources[id] = &s
	return &s, nil
}

func (f *Finder) archivedCopies(s *source) []*Copy {
	if s.archived == nil && s.archiveErr == nil {
		var copies []archive.Copy
		copies, s.archiveErr = f.archive.CopiesOf(s.Key, s.name)
		for i := range copies {
			s.archived = append(s.archived, &Copy{Agent: s.onDisk.Agent, path: s.onDisk.path, archive: f.archive, archived: &copies[i]})
		}
	}
	return s.archived
}

// makeRoomFor closes the copy that was opened first, if many are open.
func (f *Finder) makeRoomFor(wanted *Copy) {
	const mostOpen = 48 // well below any limit on open files
	if wanted.isInUse {
		return
	}
	if len(f.open) == mostOpen {
		f.open[0].close()
		f.open = f.open[1:]
	}
	wanted.isInUse = true
	f.open = append(f.open, wanted)
}
