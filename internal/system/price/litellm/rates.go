package litellm

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"lore/internal/system/price"
)

// highestRate, in dollars a million tokens, is over ten times the dearest model's. A table that
// passes it has a typing mistake, or is not in dollars a token.
const highestRate = 10_000

// entry returns a listing's prices, or nil if it has none.
func (l listing) entry() (*price.Entry, error) {
	base, err := l.rates("")
	if err != nil || base == nil {
		return nil, err
	}
	e := &price.Entry{Model: l.model(), Rates: *base}
	e.Fast, err = l.fastRates(*base, "")
	if err != nil {
		return nil, err
	}
	e.Long, err = l.longContext()
	return e, err
}

// rates reads the fields whose names end in a suffix. It returns nil if they give no price: the
// table writes 0 for a price that is not known, as well as for a free trial.
func (l listing) rates(suffix string) (*price.Rates, error) {
	var r price.Rates
	for _, field := range []struct {
		name string
		rate **float64
	}{
		{"input_cost_per_token", &r.Input},
		{"output_cost_per_token", &r.Output},
		{"cache_creation_input_token_cost", &r.CacheWrite5m},
		{"cache_creation_input_token_cost_above_1hr", &r.CacheWrite1h},
		{"cache_read_input_token_cost", &r.CacheRead},
	} {
		rate, err := l.rate(field.name + suffix)
		if err != nil {
			return nil, err
		}
		*field.rate = rate
	}
	if r.Input == nil || r.Output == nil || *r.Input+*r.Output == 0 {
		return nil, nil
	}
	if r.CacheWrite5m != nil && *r.CacheWrite5m == 0 {
		r.CacheWrite5m = nil // no surcharge, so those tokens are input like any other
	}
	return &r, nil
}

// rate returns a field in dollars a million tokens, or nil if it is missing.
func (l listing) rate(field string) (*float64, error) {
	raw, found := l.fields[field]
	if !found || string(raw) == "null" {
		return nil, nil
	}
	var perToken float64
	if err := json.Unmarshal(raw, &perToken); err != nil {
		return nil, fmt.Errorf("%q is not a number", field)
	}
	return checked(field, perToken*1e6)
}

func checked(field string, perMillion float64) (*float64, error) {
	switch {
	case perMillion < 0:
		return nil, fmt.Errorf("%q is negative", field)
	case perMillion > highestRate:
		return nil, fmt.Errorf("%q comes to $%.6g for a million tokens, which cannot be right", field, perMillion)
	}
	return price.Round(perMillion), nil
}

// fastRates returns those of the priority tier or, as Claude's are given, a multiple of the
// standard ones. It returns nil if there is neither.
func (l listing) fastRates(standard price.Rates, suffix string) (*price.Rates, error) {
	priority, err := l.rates(suffix + "_priority")
	if err != nil || priority != nil {
		return priority, err
	}
	const field = "provider_specific_entry"
	var multiples struct{ Fast float64 }
	_ = json.Unmarshal(l.fields[field], &multiples) // its form is each provider's own
	if multiples.Fast == 0 {
		return nil, nil
	}
	input, err := checked(field, *standard.Input*multiples.Fast)
	if err != nil {
		return nil, err
	}
	output, err := checked(field, *standard.Output*multiples.Fast)
	if err != nil {
		return nil, err
	}
	return &price.Rates{Input: input, Output: output}, nil
}

// longContext returns the rates over the listing's threshold, or nil if it has none.
func (l listing) longContext() (*price.LongContext, error) {
	thousands := l.threshold()
	if thousands == 0 {
		return nil, nil
	}
	suffix := fmt.Sprintf("_above_%dk_tokens", thousands)
	rates, err := l.rates(suffix)
	if err != nil || rates == nil {
		return nil, err
	}
	fast, err := l.fastRates(*rates, suffix)
	if err != nil {
		return nil, err
	}
	return &price.LongContext{Over: thousands * 1000, Rates: *rates, Fast: fast}, nil
}

// threshold returns the lowest N of the fields named input_cost_per_token_above_Nk_tokens, or 0.
func (l listing) threshold() (lowest int64) {
	for field := range l.fields {
		rest, isTier := strings.CutPrefix(field, "input_cost_per_token_above_")
		thousands, err := strconv.ParseInt(strings.TrimSuffix(rest, "k_tokens"), 10, 32)
		if isTier && err == nil && thousands > 0 && (lowest == 0 || thousands < lowest) {
			lowest = thousands
		}
	}
	return lowest
}
