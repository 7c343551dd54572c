package ingest

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/activity"
	"lore/internal/index/document"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

const settingsFact = "settings"

// settingsHash covers everything but the files that decides what the store holds.
func (ix *Indexer) settingsHash() int64 {
	hash := xxhash.New()
	fmt.Fprintf(hash, "%v %v %d %d %s", ix.Config.Ignore, ix.Config.KeepDeleted, words.Version, activity.Version, price.Fingerprint(ix.Config.Prices))
	for _, agent := range ix.Agents {
		fmt.Fprintln(hash, agent.Name(), agent.Version())
	}
	return int64(hash.Sum64())
}

// applySettings brings the store in line with changed settings, or a newer lore.
func (w *writer) applySettings(hash int64, rebuild bool) error {
	stored, err := w.tx.Fact(settingsFact)
	if err != nil || stored == hash && !rebuild {
		return err
	}
	refresh := func(fact string, version int64, derive func() error) func() error {
		return func() error {
			if stored, err := w.tx.Fact(fact); err != nil || stored == version && !rebuild {
				return err
			}
			return inOrder(derive, func() error { return w.tx.SetFact(fact, version) })
		}
	}
	return inOrder(
		refresh("words_version", words.Version, w.rebuildText),
		refresh("activity_version", activity.Version, w.rebuildActivity),
		w.remirrorPrices,
		refresh("ignore_hash", int64(xxhash.Sum64(fmt.Append(nil, w.config.Ignore))), w.followIgnoreList),
		func() error { return w.tx.Exec("UPDATE folder SET digest = 0") },
		func() error { return w.tx.SetFact(settingsFact, hash) },
	)
}

// followIgnoreList lets in what a pattern that was taken out had kept out.
func (w *writer) followIgnoreList() error {
	if err := w.dropStaleIgnoreMatches(); err != nil {
		return err
	}
	return w.lookAgainAtSkipped()
}

// rebuildText indexes the stored messages again. It needs no transcript, so it covers
// the sessions that are gone from disk too.
func (w *writer) rebuildText() error {
	if err := w.text.Clear(); err != nil {
		return err
	}
	unflushed := 0
	err := w.tx.Each(`SELECT message.id, thread, at, place_id, prose_before, session_id, is_automatic, type, tool, action, text, output
		FROM message CROSS JOIN source ON source.id = source_id ORDER BY message.id`, func(row store.Row) error {
		var (
			p         placement
			m         transcript.Message
			sessionID int64
			automatic bool
			typeName  string
		)
		err := row.Scan(&p.messageID, &p.thread, &p.at, &p.placeID, &p.proseBefore, &sessionID, &automatic,
			&typeName, &m.Call.Name, &m.Call.Action, &m.Text, &m.Call.Output)
		if err != nil {
			return err
		}
		m.Type = transcript.TypeNamed(typeName)
		if err := w.indexMessage(p.messageID, &m, p.doc(sessionID, automatic)); err != nil {
			return err
		}
		if unflushed += len(m.Text) + len(m.Call.Output); unflushed < commitBytes {
			return nil
		}
		unflushed = 0
		return w.text.Flush()
	})
	if err != nil {
		return err
	}
	return inOrder(func() error { return document.Clear(w.tx) }, note.NewBook(w.tx, w.text).Reindex, w.text.Flush)
}
