package ingest

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/transcript/outline"
)

// History can also come from another store. Each of its transcripts becomes a source with
// no file, and goes through the same writer as one on disk, so copied history is found and
// charged once across the two. An imported source gives way to any copy of its transcript
// that has all that it has, whichever came first.

// dropSuperseded keeps two whole imports from different folders, as it would two such files.
func (w *writer) dropSuperseded() error {
	sessions := store.List(slices.Collect(maps.Keys(w.dirty.sessions)))
	if err := w.dropIntruders(sessions); err != nil {
		return err
	}
	type pair struct{ lesser, greater int64 }
	pairs, err := store.All(w.tx, `SELECT source.id, (SELECT greater FROM supersession WHERE lesser = source.id AND (source.is_preview OR by_file OR same_folder)) AS greater
		FROM source INDEXED BY source_imported WHERE import_key <> 0 AND session_id IN (SELECT value FROM json_each(?)) AND greater IS NOT NULL ORDER BY read_to`,
		func(p *pair) []any { return []any{&p.lesser, &p.greater} }, sessions)
	if err != nil {
		return err
	}
	var needless []*sourceRow
	for _, p := range pairs {
		lesser, err := loadSource(w.tx, p.lesser)
		if err != nil {
			return err
		}
		hasMore, err := w.hasMoreThan(lesser, p.greater)
		if err != nil {
			return err
		}
		if !hasMore {
			needless = append(needless, lesser)
		}
	}
	for _, row := range needless {
		if err := w.dropSource(row); err != nil {
			return err
		}
	}
	return nil
}

// hasMoreThan reports whether an import would lose something by giving way. The view goes only by
// ids, which a call without its result has too, as does a transcript of counted ids that began again.
func (w *writer) hasMoreThan(imported *sourceRow, otherID int64) (bool, error) {
	if imported.wholeness != Whole {
		return false, nil
	}
	ofImported, err := w.outlineOf(imported)
	if err != nil {
		return false, err
	}
	ofOther, err := w.outlineOf(&sourceRow{id: otherID, agent: imported.agent})
	if err != nil {
		return false, err
	}
	return outline.Compare(ofImported, ofOther).Lost > 0, nil
}

// Imported says what an import did. Sessions are counted as lore status counts them.
type Imported struct {
	Sessions        int `json:"sessions_added"` // or made longer
	SessionsKnown   int `json:"sessions_already_here"`
	SessionsIgnored int `json:"sessions_ignored"`
	note.Tally
}

// An Import adds history and notes in one transaction: all of them, or none.
type Import struct {
	Notes *note.Book
	Tx    *store.Tx

	w       *writer
	result  Imported
	offered map[[2]string]*offer // by agent and session

	mustScrub bool
}

// An offer is what an import had of one session.
type offer struct {
	hasMain, ignored bool
	sessionID        int64
	sources          []int64 // those that were stored
}

// Import runs fill under the index lock, and commits what it added unless it fails. The
// transcripts on disk are read first, so that little is stored only to give way to them.
func (ix *Indexer) Import(ctx context.Context, fill func(*Import) error) (_ Imported, err error) {
	if _, err := ix.Index(ctx, Options{}); err != nil {
		return Imported{}, err
	}
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return Imported{}, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return ix.importLocked(fill)
}

func (ix *Indexer) importLocked(fill func(*Import) error) (Imported, error) {
	w, err := ix.newWriter()
	if err != nil {
		return Imported{}, err
	}
	defer w.close()
	im := &Import{Notes: note.NewBook(w.tx, w.text), Tx: w.tx, w: w, offered: map[[2]string]*offer{}}
	if err := fill(im); err != nil {
		return im.result, err
	}
	err = im.finish()
	return im.result, err
}

func (im *Import) finish() error {
	for _, o := range im.offered {
		im.w.dirty.sessions.add(o.sessionID)
	}
	if err := inOrder(im.dropWithheld, im.w.dropSuperseded, im.w.updateDerived); err != nil {
		return err
	}
	if im.mustScrub {
		if err := im.w.dropTraces(); err != nil {
			return err
		}
	}
	for _, o := range im.offered {
		stayed, err := store.Value[bool](im.Tx, "SELECT 1 FROM source WHERE id IN (SELECT value FROM json_each(?)) LIMIT 1", store.List(o.sources))
		switch {
		case err != nil:
			return err
		case !o.hasMain:
		case o.ignored:
			im.result.SessionsIgnored++
		case stayed:
			im.result.Sessions++
		default:
			im.result.SessionsKnown++
		}
	}
	return im.Tx.Commit()
}

// dropWithheld drops the transcripts of which everything was ignored or forgotten.
func (im *Import) dropWithheld() error {
	for _, o := range im.offered {
		emptied, err := store.All(im.Tx, "SELECT "+sourceColumns+` FROM source WHERE id IN (SELECT value FROM json_each(?))
			AND is_withheld AND next_seq = 0 AND NOT EXISTS (SELECT 1 FROM response WHERE source_id = source.id)`, (*sourceRow).fields, store.List(o.sources))
		if err != nil {
			return err
		}
		for i := range emptied {
			o.ignored = o.ignored || !emptied[i].isSubagent
			if err := im.w.dropSource(&emptied[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// MergeNotes adds notes and their deletions, and counts them.
func (im *Import) MergeNotes(notes []note.Exported, deletions []note.Deletion) error {
	return im.Notes.Merge(notes, deletions, &im.result.Tally)
}

// AddListing adds an entry of an agent's list of sessions, unless one as late is stored.
func (im *Import) AddListing(agent, listedIn string, l transcript.Listing) error {
	had, err := store.Value[bool](im.Tx, "SELECT 1 FROM listing WHERE agent = ? AND session_key = ? AND modified >= ?", agent, l.Session, l.Modified)
	if err != nil || had || im.w.ignored.has(l.Project) || im.w.forgotten.has(agent, l.Session) {
		return err
	}
	return im.w.applySideFiles(agent, listedIn, prepare(agent, &transcript.Batch{Listings: []transcript.Listing{l}}).Batch)
}

// AddLifetime adds an agent's tally, unless one of that date is stored.
func (im *Import) AddLifetime(agent string, life transcript.Lifetime) error {
	had, err := store.Value[bool](im.Tx, "SELECT 1 FROM lifetime WHERE agent = ? AND as_of = ?", agent, life.AsOf)
	if err != nil || had || life.Sessions <= 0 {
		return err
	}
	return im.w.applySideFiles(agent, "", &transcript.Batch{Lifetime: &life})
}
