package ingest

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"lore/internal/price"
	"lore/internal/store"
	"lore/internal/transcript"
	"lore/internal/words"
)

const (
	settingsFact     = "settings"
	wordsVersionFact = "words_version"
)

// settingsHash covers everything but the files that decides what the store holds.
func (ix *Indexer) settingsHash() int64 {
	hash := xxhash.New()
	fmt.Fprintf(hash, "%q %v %d %s", ix.Config.Ignore, ix.Config.KeepDeleted, words.Version, price.Fingerprint(ix.Config.Prices))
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
	version, err := w.tx.Fact(wordsVersionFact)
	if err == nil && (version != words.Version || rebuild) {
		err = w.rebuildText()
	}
	if err != nil {
		return err
	}
	return inOrder(
		w.mirrorPrices,
		func() error { return w.tx.Exec("UPDATE folder SET digest = 0") },
		func() error { return w.tx.SetFact(wordsVersionFact, words.Version) },
		func() error { return w.tx.SetFact(settingsFact, hash) },
	)
}

func (w *writer) mirrorPrices() error {
	table, err := price.NewTable(w.config.Prices)
	if err != nil {
		return err
	}
	err = w.tx.Exec("DELETE FROM price")
	for i := 0; err == nil && i < len(table.Entries); i++ {
		e := table.Entries[i]
		r := e.PerMillion()
		err = w.tx.Exec("INSERT INTO price VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
			price.Canonical(e.Model), e.From, e.Until, r.Input, r.Output, r.CacheWrite5m, r.CacheWrite1h, r.CacheRead)
	}
	return err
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
	return w.text.Flush()
}
