package ingest

import (
	"cmp"
	"slices"

	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/transcript"
)

// partBits makes a part about 4 MiB of a transcript whose seqs are offsets.
const partBits = 22

type sourcePart struct{ sourceID, part int64 }

type spendKey struct {
	day, payerID, placeID int64
	model                 string
	tariff                int64
}

// A spendRow is a row of the spend table, but for its source and part.
type spendRow struct {
	spendKey
	firstAt, lastAt        int64
	minPrompt, maxPrompt   int64
	responses, webSearches int64
	tokens                 transcript.Tokens
	spend.Packer
}

// add takes responses in order of time.
func (s *spendRow) add(r *spend.Response) {
	prompt := r.Tokens.Prompt()
	s.responses++
	if s.responses == 1 {
		s.firstAt, s.minPrompt = r.Time, prompt
	}
	s.lastAt, s.minPrompt, s.maxPrompt = r.Time, min(s.minPrompt, prompt), max(s.maxPrompt, prompt)
	s.tokens, s.webSearches = s.tokens.Plus(r.Tokens), s.webSearches+r.WebSearches
	s.Add(r)
}

// remakeSpend has every part of a source summed again.
func (w *writer) remakeSpend(source int64) error {
	parts, err := store.Column[int64](w.tx, "SELECT DISTINCT seq >> ? FROM response WHERE source_id = ?", partBits, source)
	for _, part := range parts {
		w.dirty.parts.add(sourcePart{source, part})
	}
	return err
}

// updateSpend sums again each part of each source whose responses changed.
func (w *writer) updateSpend() error {
	for p := range w.dirty.parts {
		sums, err := w.sumPart(p)
		if err != nil {
			return err
		}
		if err := w.tx.Exec("DELETE FROM spend WHERE source_id = ? AND part = ?", p.sourceID, p.part); err != nil {
			return err
		}
		for i := range sums {
			if err := w.insertSpend(p, &sums[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// updateSpendTotals waits for the last commit of a run, since each would sum most days again.
func (w *writer) updateSpendTotals() error {
	if w.isRun && w.jobsLeft > 0 {
		return nil
	}
	return spend.UpdateTotals(w.tx)
}

func (w *writer) insertSpend(p sourcePart, s *spendRow) error {
	t := &s.tokens
	return w.tx.Exec(`INSERT OR FAIL INTO spend (source_id, part, day, payer_id, place_id, model, tariff, session_id, first_at, last_at, min_prompt, max_prompt,
			responses, input, output, cache_write_5m, cache_write_1h, cache_read, web_searches, packed)
		VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT session_id FROM source WHERE id = ?4), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		p.sourceID, p.part, s.day, s.payerID, s.placeID, s.model, s.tariff, s.firstAt, s.lastAt, s.minPrompt, s.maxPrompt,
		s.responses, t.Input, t.Output, t.CacheWrite5m, t.CacheWrite1h, t.CacheRead, s.webSearches, s.Data)
}

func (w *writer) sumPart(p sourcePart) (sums []spendRow, err error) {
	type counted struct {
		spend.Response
		spendKey
	}
	responses, err := store.All(w.tx, `SELECT at, seq, thread, payer_id, place_id, model, tariff, input, output, cache_write_5m, cache_write_1h, cache_read, web_searches
		FROM response WHERE source_id = ? AND seq >= ? AND seq <= ? AND payer_id <> 0 ORDER BY seq, key_hash`, func(r *counted) []any {
		t := &r.Tokens
		return []any{&r.Time, &r.Seq, &r.Thread, &r.payerID, &r.placeID, &r.model, &r.tariff, &t.Input, &t.Output, &t.CacheWrite5m, &t.CacheWrite1h, &t.CacheRead, &r.WebSearches}
	}, p.sourceID, p.part<<partBits, p.part<<partBits+(1<<partBits-1))
	slices.SortStableFunc(responses, func(a, b counted) int { return cmp.Compare(a.Time, b.Time) })
	for _, r := range responses {
		r.day = r.Time / spend.DayMillis
		i := slices.IndexFunc(sums, func(s spendRow) bool { return s.spendKey == r.spendKey })
		if i < 0 {
			i, sums = len(sums), append(sums, spendRow{spendKey: r.spendKey})
		}
		sums[i].add(&r.Response)
	}
	return sums, err
}
