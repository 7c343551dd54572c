package cost

import (
	"fmt"

	"lore/internal/index/scope"
	"lore/internal/index/spend"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
)

// usage is a row of the spend table, or a single response in the same form.
type usage struct {
	source, place, session int64
	model                  string
	tariff                 transcript.Tariff
	firstAt, lastAt        int64
	minPrompt, maxPrompt   int64
	responses, webSearches int64
	tokens                 transcript.Tokens
}

func (u *usage) request(prompt int64) price.Request {
	return price.Request{Model: u.model, Time: u.firstAt, Tariff: u.tariff, Prompt: prompt}
}

func (u *usage) isNothing() bool { return u.tokens == (transcript.Tokens{}) && u.webSearches == 0 }

func (u *usage) hasOnePrice(prices *price.Table) bool {
	return prices.Quote(u.request(u.minPrompt)).Long == prices.Quote(u.request(u.maxPrompt)).Long
}

// narrowTo makes a sum into one of its responses.
func (u *usage) narrowTo(r *spend.Response) {
	u.firstAt, u.lastAt, u.minPrompt, u.maxPrompt = r.Time, r.Time, r.Tokens.Prompt(), r.Tokens.Prompt()
	u.responses, u.webSearches, u.tokens = 1, r.WebSearches, r.Tokens
}

func tokenFields(t *transcript.Tokens) []any {
	return []any{&t.Input, &t.Output, &t.CacheWrite5m, &t.CacheWrite1h, &t.CacheRead}
}

// sumsSince is an SQL condition on the spend table that lets the last days be read alone.
func sumsSince(from int64) string {
	if from < spend.DayMillis {
		return "TRUE"
	}
	return fmt.Sprintf("day >= %d", from/spend.DayMillis)
}

// sumsIn is an SQL condition on the spend table: some of the sum may lie in the scope.
func sumsIn(in *scope.Scope) string {
	return sumsSince(in.From) + " AND " + in.Overlaps("first_at", "last_at") + " AND " + in.SessionsIn("session_id") + " AND " + in.PlacesIn("place_id")
}

// eachSum visits the rows of the spend table that meet a condition, with their packed responses.
// Both are valid only during the visit.
func eachSum(tx *store.Tx, condition string, visit func(u *usage, packed []byte) error, args ...any) error {
	var u usage
	fields := append(tokenFields(&u.tokens), &u.webSearches, &u.responses, &u.source, &u.place, &u.session,
		&u.model, &u.tariff, &u.firstAt, &u.lastAt, &u.minPrompt, &u.maxPrompt)
	return tx.Each(`SELECT input, output, cache_write_5m, cache_write_1h, cache_read, web_searches, responses,
			source_id, place_id, session_id, model, tariff, first_at, last_at, min_prompt, max_prompt, packed
		FROM spend WHERE `+condition, func(row store.Row) error {
		if err := row.Scan(fields...); err != nil {
			return err
		}
		return visit(&u, row.Bytes(len(fields)))
	}, args...)
}

// eachUsage visits the counted usage in a scope whose sums meet a condition: as one sum where uniform accepts it,
// and response by response where not.
func eachUsage(tx *store.Tx, in *scope.Scope, condition string, uniform func(*usage) bool, visit func(*usage)) error {
	return eachSum(tx, sumsIn(in)+" AND "+condition, func(u *usage, packed []byte) error {
		if uniform(u) {
			visit(u)
			return nil
		}
		return spend.Unpack(packed, func(r spend.Response) {
			u.narrowTo(&r)
			if in.HasTime(r.Time) {
				visit(u)
			}
		})
	})
}
