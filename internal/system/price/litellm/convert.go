// Package litellm turns the price table that the LiteLLM project publishes into lore's rows, both
// for the built-in table and for lore prices update.
//
// That table is one JSON object, with a member for each model at each provider, whose rates are in
// dollars a token. A transcript names a model but seldom who sold it, so lore keeps only the
// makers' own prices, and of those only the rates.
package litellm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lore/internal/system/price"
	"lore/internal/system/textfile"
)

// makers are LiteLLM's names for the providers that sell their own models. Some also host
// another's, so where two list a model the earlier counts.
var makers = []string{
	"anthropic", "openai", "gemini", "xai", "deepseek", "moonshot", "zai", "minimax", "xiaomi_mimo", "meta", "mistral", "dashscope",
}

// unprefixedHosts resell models under names that lack the usual "provider/".
var unprefixedHosts = []string{"bedrock", "fireworks", "together"}

// A listing is one member of the table.
type listing struct {
	name, provider string
	fields         map[string]json.RawMessage // rates' names are made of parts, such as a threshold
}

// Convert returns a row for each model that the table prices. Where it says less of a model than
// is known already, the rest comes from known, which returns nil for a new model.
func Convert(data []byte, known func(model string) *price.Entry) ([]price.Row, error) {
	listings, err := decode(data)
	if err != nil {
		return nil, err
	}
	// An undated name is shorter than its snapshots', and so comes first.
	slices.SortFunc(listings, func(a, b listing) int {
		return cmp.Or(a.rank()-b.rank(), len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	entries := map[string]*price.Entry{}
	for _, l := range listings {
		entry, err := l.entry()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.name, err)
		}
		key := price.Key(l.name)
		if entry == nil || entries[key] != nil {
			continue
		}
		keepKnown(entry, known(entry.Model))
		fillCacheRates(entry)
		entries[key] = entry
	}
	if len(entries) == 0 {
		return nil, errors.New(`no maker's model in it has an "input_cost_per_token" and an "output_cost_per_token", as in LiteLLM's table`)
	}
	var rows []price.Row
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		undated := entries[price.Canonical(key)]
		isRedundantSnapshot := key != price.Canonical(key) && undated != nil && undated.ChargesAs(entries[key])
		if !isRedundantSnapshot {
			rows = append(rows, price.Row{Key: key, Entry: *entries[key]})
		}
	}
	return rows, nil
}

// decode returns the listings that lore has a use for.
func decode(data []byte) ([]listing, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("it %w", err)
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, errors.New("it is empty")
	case strings.HasPrefix(start, "<"):
		return nil, errors.New("it is a web page, and not JSON")
	}
	var members map[string]json.RawMessage
	if err := textfile.DecodeJSON(text, &members); err != nil {
		return nil, err
	}
	var listings []listing
	for name, member := range members {
		l := listing{name: name}
		if json.Unmarshal(member, &l.fields) != nil {
			continue // not a model
		}
		l.provider = l.text("litellm_provider")
		if l.isWanted() {
			listings = append(listings, l)
		}
	}
	return listings, nil
}

// text returns a field, or "" if it is missing or no string.
func (l listing) text(field string) (value string) {
	_ = json.Unmarshal(l.fields[field], &value)
	return value
}

// model is the listing's name without its provider.
func (l listing) model() string { return l.name[strings.IndexByte(l.name, '/')+1:] }

// isWanted reports whether the listing is of a model to talk to, at its maker's price.
func (l listing) isWanted() bool {
	if mode := l.text("mode"); mode != "" && mode != "chat" && mode != "responses" {
		return false
	}
	// Other characters mark a host's path or a template for fine-tuned models.
	const plain = "abcdefghijklmnopqrstuvwxyz0123456789.-_"
	if price.Key(l.name) == "" || strings.Trim(strings.ToLower(l.model()), plain) != "" {
		return false
	}
	if seller, _, hasSeller := strings.Cut(l.name, "/"); hasSeller {
		return slices.Contains(makers, seller)
	}
	host, _, _ := strings.Cut(l.provider, "_")
	return !slices.Contains(unprefixedHosts, host)
}

func (l listing) rank() int {
	if i := slices.Index(makers, l.provider); i >= 0 {
		return i
	}
	return len(makers)
}

// keepKnown fills in what an entry lacks from the model's earlier one, if there is one.
func keepKnown(e, known *price.Entry) {
	if known == nil {
		return
	}
	// LiteLLM drops fast mode when it is withdrawn, but history still has it.
	e.Fast = cmp.Or(e.Fast, known.Fast)
	if !e.SameBase(known.Rates) {
		return // the rest went with the old price
	}
	e.Long = cmp.Or(e.Long, known.Long)
	e.CacheWrite5m = cmp.Or(e.CacheWrite5m, known.CacheWrite5m)
	e.CacheWrite1h = cmp.Or(e.CacheWrite1h, known.CacheWrite1h)
	e.CacheRead = cmp.Or(e.CacheRead, known.CacheRead)
}

// fillCacheRates charges cached tokens as plain input where they have no rate of their own.
// Left out, a rate would be Anthropic's multiple of input, which is right for Claude alone.
func fillCacheRates(e *price.Entry) {
	if strings.HasPrefix(price.Key(e.Model), "claude-") {
		return
	}
	e.CacheWrite5m = cmp.Or(e.CacheWrite5m, e.Input)
	e.CacheWrite1h = cmp.Or(e.CacheWrite1h, e.CacheWrite5m)
	e.CacheRead = cmp.Or(e.CacheRead, e.Input)
}
