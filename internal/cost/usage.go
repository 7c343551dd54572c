package cost

import (
	"lore/internal/price"
	"lore/internal/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// usage is a row of the spend table, or a single response in the same form.
type usage struct {
	source, payer, place, session int64
	model                         string
	tariff                        transcript.Tariff
	firstAt, lastAt               int64
	minPrompt, maxPrompt          int64
	responses, webSearches        int64
	tokens                        transcript.Tokens
}

func (u *usage) request(prompt int64) price.Request {
	return price.Request{Model: u.model, Time: u.firstAt, Tariff: u.tariff, Prompt: prompt}
}

func tokenFields(t *transcript.Tokens) []any {
	return []any{&t.Input, &t.Output, &t.CacheWrite5m, &t.CacheWrite1h, &t.CacheRead}
}

// eachUsage visits all counted usage in a scope: as one sum where uniform accepts it,
// and response by response where not.
func eachUsage(tx *store.Tx, in *scope.Scope, uniform func(*usage) bool, visit func(*usage)) error {
	var u usage
	fields := append(tokenFields(&u.tokens), &u.webSearches, &u.responses, &u.source, &u.payer, &u.place, &u.session,
		&u.model, &u.tariff, &u.firstAt, &u.lastAt, &u.minPrompt, &u.maxPrompt)
	return tx.Each(`SELECT input, output, cache_write_5m, cache_write_1h, cache_read, web_searches, responses,
			source_id, payer_id, place_id, session_id, model, tariff, first_at, last_at, min_prompt, max_prompt
		FROM spend WHERE `+in.Overlaps("first_at", "last_at")+" AND "+in.SessionsIn("session_id")+" AND "+in.PlacesIn("place_id"),
		func(row store.Row) error {
			if err := row.Scan(fields...); err != nil {
				return err
			}
			if !uniform(&u) {
				return eachResponse(tx, in, u, visit)
			}
			visit(&u)
			return nil
		})
}

func eachResponse(tx *store.Tx, in *scope.Scope, sum usage, visit func(*usage)) error {
	u := sum
	u.responses = 1
	fields := append(tokenFields(&u.tokens), &u.webSearches, &u.firstAt)
	return tx.Each(`SELECT input, output, cache_write_5m, cache_write_1h, cache_read, web_searches, at FROM response
		WHERE source_id = ? AND at BETWEEN ? AND ? AND payer_id = ? AND place_id = ? AND model = ? AND tariff = ?`,
		func(row store.Row) error {
			if err := row.Scan(fields...); err != nil {
				return err
			}
			if u.maxPrompt = u.tokens.Prompt(); in.HasTime(u.firstAt) {
				visit(&u)
			}
			return nil
		}, sum.source, sum.firstAt, sum.lastAt, sum.payer, sum.place, sum.model, sum.tariff)
}
