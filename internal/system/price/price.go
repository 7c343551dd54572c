// Package price owns the table of list prices and the rule that turns one response's
// tokens into dollars.
//
// A [Table] has three layers: the user's own entries, the sheet that lore prices update saved,
// and the built-in sheet, prices.json. That one is written by ./generate, and never by hand.
package price

import (
	"time"

	"lore/internal/transcript"
)

const (
	regionalFactor = 1.1
	batchFactor    = 0.5

	// USDPerWebSearch is the same for every model.
	USDPerWebSearch = 0.01
)

// A Request is what decides the price of a response's tokens.
type Request struct {
	Model  string
	Time   int64 // Unix milliseconds
	Tariff transcript.Tariff
	Prompt int64 // tokens, cached or not
}

// A Quote is the price that applies to a request. The zero Quote is unpriced.
type Quote struct {
	Known bool
	Long  bool // the long-context rates apply
	Rates PerMillion
}

// Quote prices a request. Fast mode on a model with no fast rate is unpriced, not
// guessed at.
func (t *Table) Quote(req Request) Quote {
	for _, e := range t.entriesFor(req.Model) {
		if e.covers(req.Time) {
			return e.quote(req)
		}
	}
	return Quote{}
}

// A Term is the quote for the requests of some days whose prompt is over a size.
type Term struct {
	Quote
	From, Until string // empty for no limit
	Over        int64
}

// Terms spells out what [Table.Quote] does for a model and tariff: the first that fits a
// request applies, and the last fits any.
func (t *Table) Terms(model string, tariff transcript.Tariff) (terms []Term) {
	for _, e := range t.entriesFor(model) {
		if e.Long != nil {
			terms = append(terms, Term{e.quote(Request{Model: model, Tariff: tariff, Prompt: e.Long.Over + 1}), e.From, e.Until, e.Long.Over})
		}
		terms = append(terms, Term{e.quote(Request{Model: model, Tariff: tariff}), e.From, e.Until, -1})
	}
	return append(terms, Term{Over: -1})
}

func (e *Entry) covers(unixMilli int64) bool {
	if !e.IsDated() {
		return true
	}
	day := time.UnixMilli(unixMilli).UTC().Format(time.DateOnly)
	return e.From <= day && (e.Until == "" || day <= e.Until)
}

func (e *Entry) quote(req Request) Quote {
	q := Quote{Known: true, Rates: e.PerMillion()}
	isFast := req.Tariff&transcript.Fast != 0
	isLong := e.Long != nil && req.Prompt > e.Long.Over && req.Tariff&transcript.Approximate == 0
	switch {
	case isFast && isLong && e.Long.Fast != nil:
		q.Long, q.Rates = true, e.Long.Fast.scaledFrom(q.Rates)
	case isFast:
		if e.Fast == nil {
			return Quote{}
		}
		q.Rates = e.Fast.scaledFrom(q.Rates)
	case isLong:
		q.Long, q.Rates = true, e.Long.scaledFrom(q.Rates)
	}
	factor := 1.0
	if req.Tariff&transcript.Regional != 0 || isRegional(req.Model) && !isRegional(e.Model) {
		factor *= regionalFactor
	}
	if req.Tariff&transcript.Batched != 0 {
		factor *= batchFactor
	}
	r := q.Rates
	q.Rates = PerMillion{r.Input * factor, r.Output * factor, r.CacheWrite5m * factor, r.CacheWrite1h * factor, r.CacheRead * factor}
	return q
}

// USD returns the cost of the tokens and searches, or 0 if the quote is unpriced.
func (q Quote) USD(t transcript.Tokens, webSearches int64) float64 {
	if !q.Known {
		return 0
	}
	r := q.Rates
	perMillion := float64(t.Input)*r.Input + float64(t.Output)*r.Output + float64(t.CacheRead)*r.CacheRead +
		float64(t.CacheWrite5m)*r.CacheWrite5m + float64(t.CacheWrite1h)*r.CacheWrite1h
	return perMillion/1e6 + float64(webSearches)*USDPerWebSearch
}
