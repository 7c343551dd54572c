package ingest

import (
	"path/filepath"

	"lore/internal/index/activity"
	"lore/internal/index/atlas"
	"lore/internal/index/derive"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
)

// commitBytes is how much text one transaction stores. It bounds the memory of the
// segment being built, and the work that a kill can undo.
const commitBytes = 8 << 20

type set[T comparable] map[T]struct{}

func (s set[T]) add(item T) { s[item] = struct{}{} }

func (s set[T]) has(item T) bool {
	_, ok := s[item]
	return ok
}

// A writer applies batches to the store, in transactions of its own choosing.
type writer struct {
	isRun         bool // it reads transcripts, and so notes in dirty all that can change a caption
	jobsLeft      int
	hasRenumbered bool // some messages have new ids, to which their vectors must be linked

	store  *store.Store
	config *config.Config
	agents []transcript.Agent
	tx     *store.Tx
	text   *fulltext.Writer
	report Report

	derivations []derivation
	standing    derive.Standing
	toReread    set[int64] // outdated sources; only a full run reads them again
	hasFormer   bool       // some message may have a former fingerprint

	forgotten  forgotten
	ignored    ignoredDirs
	newMatches set[ignoreMatch]
	disk       *atlas.Disk

	hasGenerations bool       // some source is set aside
	justSetAside   set[int64] // generations, for the report

	halfRead       set[*job]
	planned        set[int64] // the sources that this run has a job for
	places         map[place]int64
	files          map[string]int64
	texts, outputs recentTexts
	steps          []activity.Step // changes to the source being written
	dirty          changeSet

	responseKeys *keyFilter // nil unless it covers the store
}

// A changeSet is what the open transaction has changed, for [writer.updateDerived] to follow up.
type changeSet struct {
	bytes     int
	lastDoc   int64      // before it
	captions  bool       // one was added, or anything removed
	created   set[int64] // sources
	sources   set[int64]
	reranked  set[int64] // sources whose claim to copied history may have changed
	messages  set[int64] // with more than one placement
	responses set[int64] // keys with more than one record
	parts     set[sourcePart]
	rates     set[modelTariff]
	sessions  set[int64]
	placed    set[int64] // sessions whose project may have changed, if nothing else has
	dirs      set[string]
	starts    set[string]
	files     map[int64]string
}

// newWriter begins a transaction on a store that is in line with the list of tombstones. The caller
// holds the index lock.
func (ix *Indexer) newWriter() (*writer, error) {
	w := &writer{
		store: ix.Store, config: ix.Config, agents: ix.Agents, text: fulltext.NewWriter(), derivations: derivations(ix.Agents),
		newMatches: set[ignoreMatch]{}, justSetAside: set[int64]{}, disk: atlas.NewDisk(ix.Config.Home),
		planned: set[int64]{}, halfRead: set[*job]{}, places: map[place]int64{}, files: map[string]int64{},
		texts: newRecentTexts(), outputs: newRecentTexts(),
	}
	if err := inOrder(w.begin, w.loadStanding, w.followTombstones, w.loadState); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *writer) loadState() (err error) {
	if w.forgotten, err = loadForgotten(w.tx); err != nil {
		return err
	}
	if w.ignored, err = loadIgnored(w.tx, w.config); err != nil {
		return err
	}
	if w.hasGenerations, err = store.Value[bool](w.tx, "SELECT EXISTS (SELECT 1 FROM source WHERE generation > 0)"); err != nil {
		return err
	}
	former, err := w.tx.Fact(formerFingerprintsFact)
	if err != nil {
		return err
	}
	w.hasFormer = former != 0
	hasResponses, err := store.Value[bool](w.tx, "SELECT EXISTS (SELECT 1 FROM response)")
	if !hasResponses {
		w.responseKeys = new(keyFilter)
	}
	return err
}

func (w *writer) resetDirty() {
	w.dirty = changeSet{
		created: set[int64]{}, sources: set[int64]{}, reranked: set[int64]{}, messages: set[int64]{}, responses: set[int64]{},
		parts: set[sourcePart]{}, sessions: set[int64]{}, dirs: set[string]{}, files: map[int64]string{},
		starts: set[string]{}, placed: set[int64]{}, rates: set[modelTariff]{},
	}
}

func (w *writer) begin() (err error) {
	w.resetDirty()
	if w.tx, err = w.store.Begin(); err != nil {
		return err
	}
	if err := w.text.Begin(w.tx); err != nil {
		return err
	}
	w.dirty.lastDoc = w.text.LastID
	return w.fitCache()
}

// fitCache lets the indexes of hashes stay in memory. Each insertion meets a page of them at random, so
// with less, a first index would slow down as it went.
func (w *writer) fitCache() error {
	const streaming, perDocument, most = 6 << 20, 36, 88 << 20
	return w.tx.SetCache(min(most, streaming+perDocument*w.text.LastID))
}

func (w *writer) close() {
	if w.tx != nil {
		w.tx.Rollback()
	}
	w.text.Close()
}

// findOrAdd returns the id of the row that find selects, running add if there is none.
//
// The statements that run for every file or message avoid RETURNING, REPLACE and
// INSERT from SELECT, or say OR FAIL. For any statement that might have to be undone
// alone, SQLite first copies each page that it touches.
func (w *writer) findOrAdd(find, add string, args ...any) (int64, error) {
	if id, err := store.Value[int64](w.tx, find, args...); err != nil || id != 0 {
		return id, err
	}
	return w.tx.Insert(add, args...)
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// updateDerived brings all that is derived in line with w.dirty. It comes before every commit.
func (w *writer) updateDerived() error {
	return inOrder(w.saveIgnoreMatches, w.updateOwnership, w.updateSpend, w.updateSpendTotals, w.updatePrices, w.updateProjects, w.updateCaptions, w.updateSessions, w.markOutdatedForNewer, w.text.Flush)
}

func (w *writer) commit() error { return inOrder(w.dropSuperseded, w.updateDerived, w.tx.Commit) }

// finish makes the last commit.
func (w *writer) finish() error {
	dropped, err := w.dropDeleted()
	if err != nil {
		return err
	}
	if dropped {
		return inOrder(w.dropSuperseded, w.updateDerived, w.dropLeftovers, w.tx.Commit)
	}
	return w.commit()
}

// isCommitDue allows more than [commitBytes] in a large store, where each commit writes most pages
// of the indexes of hashes again.
func (w *writer) isCommitDue() bool {
	const perDocument, most = 24, 20 << 20
	return int64(w.dirty.bytes) >= min(most, max(commitBytes, perDocument*w.text.LastID))
}

// applyDelivery stores what a reader sent, and commits if that is due.
func (w *writer) applyDelivery(d delivery) error {
	if j := d.job; j.row == nil {
		j.row = &sourceRow{agent: j.folder.agent.Name(), folder: j.folder.path, name: filepath.Base(j.source.Path)}
	}
	if len(d.ignoredBy) > 0 {
		w.noteIgnored(d.ignoredBy, d.ignoredDir, d.job.source.Path)
	}
	var err error
	switch {
	case d.batch != nil:
		err = w.applyBatch(d)
	case d.err != nil:
		err = w.recordFailure(d.job, d.err)
	}
	if err != nil {
		return err
	}
	if d.done {
		if err := w.finishJob(d); err != nil {
			return err
		}
	}
	// Half of a source from the archive must not be committed in place of the whole.
	if d.job.archived != nil {
		if d.done {
			delete(w.halfRead, d.job)
		} else {
			w.halfRead.add(d.job)
		}
	}
	if len(w.halfRead) > 0 {
		return nil
	}
	return w.commitIfDue()
}

func (w *writer) commitIfDue() error {
	if !w.isCommitDue() {
		return nil
	}
	return inOrder(w.commit, w.begin)
}

func (w *writer) finishJob(d delivery) error {
	w.jobsLeft--
	j := d.job
	switch {
	case j.archived == nil:
		j.folder.unfinished--
		if j.folder.unfinished == 0 {
			return w.saveFolder(j.folder)
		}
	case j.archived.pack != nil:
		return w.finishAdopted(d)
	}
	return nil
}

func (w *writer) applyBatch(d delivery) error {
	j, row, b := d.job, d.job.row, d.batch
	row.stamp, row.failure = 0, ""
	if d.done && j.archived == nil {
		row.stamp = int64(j.source.Stamp)
	}
	if b.bytes > 0 && !j.counted {
		j.counted = true
		w.report.Files++
	}
	if b.Restart && b.Next.Offset == 0 && row.hasContent() {
		return w.markEmptied(row)
	}
	if j.archived != nil && row.id == 0 {
		if b.Next.Offset == 0 {
			return nil
		}
		if err := w.placeAdopted(j); err != nil {
			return err
		}
	}
	w.report.Bytes += b.bytes
	w.dirty.bytes += 1 << 10 // so that files with no text still lead to a commit
	if b.Restart {
		if err := w.restart(j, b.Batch); err != nil {
			return err
		}
	}
	j.restoreOutputs(b)
	if err := w.withhold(row, b.Session, b); err != nil {
		return err
	}
	if err := w.openSource(j, b.Batch); err != nil {
		return err
	}
	if err := w.applyRecords(row, b); err != nil {
		return err
	}
	if err := w.applySideFiles(row.agent, j.source.Path, b.Batch); err != nil {
		return err
	}
	if d.done && !row.isUncompared {
		var err error
		if row.isUncompared, err = w.mayHaveCaughtUp(row); err != nil {
			return err
		}
	}
	return w.saveSource(row)
}

// applyRecords stores a batch's messages, responses and details under a source.
func (w *writer) applyRecords(row *sourceRow, b *preparedBatch) error {
	if err := w.applyMessages(row, b); err != nil {
		return err
	}
	if err := w.applyResponses(row, b); err != nil {
		return err
	}
	return w.applyDetails(row, b.Batch)
}
