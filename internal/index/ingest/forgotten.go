package ingest

import (
	"slices"

	"lore/internal/store"
)

// dropForgotten removes whatever the store has of the sessions with tombstones. A store that was
// behind the list, as a backup is, may also have their records in sessions that lore had since lost.
func (w *writer) dropForgotten(wasBehind bool) (err error) {
	hadRows, err := w.dropForgottenSideRows()
	if err != nil {
		return err
	}
	hadSources, err := w.dropForgottenSources()
	if err != nil {
		return err
	}
	hadCopies := false
	if wasBehind {
		if hadCopies, err = w.dropForgottenRecords(); err != nil {
			return err
		}
	}
	if !hadRows && !hadSources && !hadCopies {
		return nil
	}
	w.report.mustScrub = true
	return w.dropTraces()
}

// dropTraces follows the removal of history that must not linger. The files are scrubbed after the commit.
func (w *writer) dropTraces() error {
	if err := w.updateDerived(); err != nil {
		return err
	}
	if err := w.dropLeftovers(); err != nil {
		return err
	}
	return w.tx.SetFact(Unscrubbed, 1)
}

func (w *writer) dropForgottenSideRows() (hadAny bool, err error) {
	const isForgotten = "(agent, session_key) IN (SELECT agent, session_key FROM tombstone)"
	for _, statement := range []string{
		"DELETE FROM caption WHERE uid_hash IN (SELECT value FROM tombstone, json_each(captions))",
		"DELETE FROM listing WHERE " + isForgotten,
		"DELETE FROM archived WHERE " + isForgotten,
	} {
		changed, err := w.tx.Change(statement)
		if err != nil {
			return false, err
		}
		hadAny = hadAny || changed
	}
	return hadAny, nil
}

func (w *writer) dropForgottenSources() (hadAny bool, err error) {
	return w.dropSourcesWhere("session_id IN (SELECT id FROM tombstone t CROSS JOIN session ON session.agent = t.agent AND key = session_key)")
}

// notSpared is an SQL condition on a source_id.
const notSpared = `source_id NOT IN (SELECT source.id FROM spared_session spared
	CROSS JOIN session ON session.agent = spared.agent AND key = session_key CROSS JOIN source ON session_id = session.id)`

// dropForgottenRecords goes through every message, so it is not for every run.
func (w *writer) dropForgottenRecords() (hadAny bool, err error) {
	hashes, err := store.Column[int64](w.tx, "SELECT hash FROM forgotten_record")
	if err != nil || len(hashes) == 0 {
		return false, err
	}
	isForgotten := set[int64]{}
	for _, hash := range hashes {
		isForgotten.add(hash)
	}
	var messages []int64
	err = w.tx.Each("SELECT "+recordColumns+", id FROM whole_message WHERE seq >= 0", func(row store.Row) error {
		var id int64
		hashes, err := scanRecordHashes(row, &id)
		if slices.ContainsFunc(hashes, isForgotten.has) {
			messages = append(messages, id)
		}
		return err
	})
	if err != nil {
		return false, err
	}
	seqsBySource := map[int64][]int64{}
	err = w.tx.Each("SELECT source_id, seq FROM placement WHERE message_id IN (SELECT value FROM json_each(?)) AND "+notSpared, func(row store.Row) error {
		var source, seq int64
		err := row.Scan(&source, &seq)
		seqsBySource[source] = append(seqsBySource[source], seq)
		return err
	}, store.List(messages))
	if err != nil {
		return false, err
	}
	for source, seqs := range seqsBySource {
		if err := w.dropRecordsOf(source, seqs); err != nil {
			return false, err
		}
	}
	return len(seqsBySource) > 0, nil
}

// dropRecordsOf removes some messages of a source, and its forgotten responses.
func (w *writer) dropRecordsOf(sourceID int64, seqs []int64) error {
	row, err := loadSource(w.tx, sourceID)
	if err != nil {
		return err
	}
	row.isWithheld = true
	if err := w.removeMessages(row, seqs); err != nil {
		return err
	}
	hasMore, err := store.Value[bool](w.tx, "SELECT 1 FROM placement WHERE source_id = ? AND seq >= 0 LIMIT 1", row.id)
	if err != nil {
		return err
	}
	if !hasMore {
		return w.dropSource(row)
	}
	const forgottenResponses = " FROM response WHERE source_id = ? AND key_hash IN (SELECT hash FROM forgotten_record)"
	responses, err := store.All(w.tx, "SELECT "+responseColumns+forgottenResponses, (*responseRow).fields, row.id)
	if err != nil {
		return err
	}
	for _, r := range responses {
		w.dirty.responses.add(r.keyHash)
		w.dirty.parts.add(sourcePart{r.sourceID, r.Seq >> partBits})
	}
	return w.tx.Exec("DELETE"+forgottenResponses, row.id)
}
