package ingest

import (
	"slices"

	"lore/internal/store"
	"lore/internal/transcript"
)

// A responseRow is one source's record of a response.
type responseRow struct {
	transcript.Response
	sourceID, keyHash, payerID, placeID int64
}

const responseColumns = `source_id, at, key_hash, payer_id, seq, thread, place_id, is_echo, model, tariff,
	input, output, cache_write_5m, cache_write_1h, cache_read, web_searches,
	lines, line_input, line_output, line_write_5m, line_write_1h, line_cache_read`

func (r *responseRow) fields() []any {
	t, l := &r.Tokens, &r.LineTokens
	return []any{
		&r.sourceID, &r.Time, &r.keyHash, &r.payerID, &r.Seq, &r.Thread, &r.placeID, &r.Echo, &r.Model, &r.Tariff,
		&t.Input, &t.Output, &t.CacheWrite5m, &t.CacheWrite1h, &t.CacheRead, &r.WebSearches,
		&r.Lines, &l.Input, &l.Output, &l.CacheWrite5m, &l.CacheWrite1h, &l.CacheRead,
	}
}

func (w *writer) addResponse(r *responseRow) error {
	w.dirty.parts.add(sourcePart{r.sourceID, r.Seq >> partBits})
	w.dirty.rates.add(modelTariff{r.Model, r.Tariff})
	return w.tx.Exec("INSERT INTO response ("+responseColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", r.fields()...)
}

// isSameAs compares the columns of a stored record, but for its payer, with a record that is about to be.
func (r *responseRow) isSameAs(next responseRow) bool {
	next.Dir, next.Branch, next.Replaces, next.payerID = r.Dir, r.Branch, r.Replaces, r.payerID
	return next == *r
}

func (w *writer) replaceResponse(stored *responseRow, next responseRow) error {
	w.dirty.parts.add(sourcePart{stored.sourceID, stored.Seq >> partBits})
	if err := w.tx.Exec("DELETE FROM response WHERE source_id = ? AND seq = ? AND key_hash = ?", stored.sourceID, stored.Seq, stored.keyHash); err != nil {
		return err
	}
	*stored = next
	return w.addResponse(stored)
}

// applyResponses stores each response as paid for by this source. Where another
// source has it too, [writer.assignResponse] chooses the payer before the commit.
func (w *writer) applyResponses(row *sourceRow, b *preparedBatch) error {
	responses, keys := b.Responses, b.responseKeys
	if len(responses) == 0 {
		return nil
	}
	stored, err := w.storedResponses(keys)
	if err != nil {
		return err
	}
	begun := map[int64]*responseRow{}
	for i := range stored {
		if r := &stored[i]; r.sourceID == row.id {
			begun[r.keyHash] = r
		} else {
			w.dirty.responses.add(r.keyHash)
		}
	}
	places := placeFinder{writer: w, sourceID: row.id}
	var fresh responseRow
	for i, response := range responses {
		earlier := begun[keys[i]]
		if earlier != nil && !response.Replaces {
			updated := *earlier
			updated.Absorb(response)
			if err := w.replaceResponse(earlier, updated); err != nil {
				return err
			}
			continue
		}
		placeID, err := places.find(response.Position)
		if err != nil {
			return err
		}
		fresh = responseRow{Response: response, sourceID: row.id, keyHash: keys[i], payerID: row.id, placeID: placeID}
		if earlier == nil {
			err = w.addResponse(&fresh)
		} else if !earlier.isSameAs(fresh) {
			fresh.payerID = earlier.payerID
			err = w.replaceResponse(earlier, fresh)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A keyFilter has a bit for the key of each stored response, and a few by chance. Only a
// run that began on an empty store has one, and is spared nearly every lookup by it.
type keyFilter [1 << 18]uint64

// add reports whether the key may have been added before.
func (f *keyFilter) add(key int64) bool {
	word, bit := &f[uint64(key)/64%uint64(len(f))], uint64(1)<<(key&63)
	had := *word&bit != 0
	*word |= bit
	return had
}

// storedResponses returns every record of the responses that are about to be added.
func (w *writer) storedResponses(keys []int64) ([]responseRow, error) {
	if w.responseKeys != nil {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key int64) bool { return !w.responseKeys.add(key) })
		if len(keys) == 0 {
			return nil, nil
		}
	}
	return store.All(w.tx, "SELECT "+responseColumns+" FROM response WHERE key_hash IN (SELECT value FROM json_each(?))",
		(*responseRow).fields, store.List(keys))
}

func (w *writer) removeResponses(sourceID int64) error {
	if err := w.contestResponsesOf(sourceID); err != nil {
		return err
	}
	return w.tx.Exec("DELETE FROM response WHERE source_id = ?", sourceID)
}

// contestResponsesOf marks the responses that a source shares with others, so that their payer is chosen again.
func (w *writer) contestResponsesOf(sourceID int64) error {
	keys, err := store.Column[int64](w.tx, `SELECT key_hash FROM response mine WHERE source_id = ?1
		AND EXISTS (SELECT 1 FROM response WHERE key_hash = mine.key_hash AND source_id <> ?1)`, sourceID)
	for _, key := range keys {
		w.dirty.responses.add(key)
	}
	return err
}
