package cost

import (
	"maps"
	"slices"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
)

// Unpriced is the usage of a model that the price table lacks.
type Unpriced struct {
	Model string `json:"model"`
	Tokens
	Responses int64 `json:"responses"`

	// FastModeOnly says that the model has a price, but not for fast mode.
	FastModeOnly bool `json:"fast_mode_only"`

	// ClientUSD is what the agent itself reckoned, where it recorded that.
	ClientUSD *float64 `json:"client_cost_usd"`
}

// FindUnpriced lists the models of a scope that have no price.
func FindUnpriced(tx *store.Tx, in *scope.Scope, prices *price.Table) ([]Unpriced, error) {
	models := unpricedModels{}
	err := eachPricedTotal(tx, in, prices, func(*usage, int64) bool { return true }, func(_ bool, u *usage, quote price.Quote) {
		if !quote.Known {
			models.add(u, prices)
		}
	})
	if err != nil {
		return nil, err
	}
	list, _, err := models.list(tx, in)
	return list, err
}

// UnpricedOf is [FindUnpriced] for a caller that has summed the scope already, and so can spare
// a second pass when all has a price.
func UnpricedOf[K comparable](tx *store.Tx, in *scope.Scope, prices *price.Table, sums map[K]*Sum) ([]Unpriced, error) {
	for _, sum := range sums {
		if sum.UnpricedResponses > 0 {
			return FindUnpriced(tx, in, prices)
		}
	}
	return nil, nil
}

type unpricedModels map[string]*Unpriced

func (models unpricedModels) add(u *usage, prices *price.Table) {
	m := models[u.model]
	if m == nil {
		m = &Unpriced{Model: u.model, FastModeOnly: true}
		models[u.model] = m
	}
	m.add(u.tokens, 1)
	m.Responses += u.responses
	standard := u.request(u.maxPrompt)
	standard.Tariff &^= transcript.Fast
	m.FastModeOnly = m.FastModeOnly && prices.Quote(standard).Known
}

func (models unpricedModels) list(tx *store.Tx, in *scope.Scope) (list []Unpriced, names []string, err error) {
	list, names = []Unpriced{}, slices.AppendSeq([]string{}, maps.Keys(models))
	if len(models) == 0 {
		return list, names, nil
	}
	slices.Sort(names)
	reckoned, err := clientCosts(tx, in)
	for _, name := range names {
		m := *models[name]
		// The client's figure does not part fast mode from the rest. And it is given
		// once, even if the transcripts spell the model in two ways.
		if nanoUSD, ok := reckoned[price.Canonical(name)]; ok && !m.FastModeOnly {
			m.ClientUSD = new(float64(nanoUSD) / 1e9)
			delete(reckoned, price.Canonical(name))
		}
		list = append(list, m)
	}
	return list, names, err
}

// clientCosts adds up, by model, the rises of the agents' own running totals. A fork's
// total starts from what its origin had reached, which is not counted again. A thread may
// be stored twice, as when its agent moved it to a database, so only its longest copy is read.
func clientCosts(tx *store.Tx, in *scope.Scope) (map[string]int64, error) {
	type reading struct {
		source, at     int64
		model          string
		usd, inherited float64
	}
	readings, err := store.All(tx, `
		SELECT c.source_id, c.at, c.model, c.usd, coalesce((
			SELECT before.usd FROM link
			JOIN session origin ON origin.key = link.other_session AND origin.agent = s.agent
			JOIN client_cost before ON before.source_id = origin.main_source AND before.model = c.model AND before.at <= s.own_since
			WHERE link.source_id = s.id AND link.inherits_cost AND link.seq = (SELECT max(seq) FROM link WHERE source_id = s.id AND relation = 'fork-of')
			ORDER BY before.seq DESC LIMIT 1), 0)
		FROM client_cost c JOIN source s ON s.id = c.source_id JOIN session ON session.id = s.session_id
		WHERE s.id = iif(NOT s.is_subagent, session.main_source, (
			SELECT copy.id FROM thread own CROSS JOIN source copy ON copy.session_id = s.session_id
			CROSS JOIN thread same ON same.source_id = copy.id AND same.key = own.key
			WHERE own.source_id = s.id ORDER BY copy.next_seq DESC, copy.id LIMIT 1))
		AND `+in.SessionsIn("session.id")+` AND EXISTS (SELECT 1 FROM source_place WHERE source_id = s.id AND `+in.PlacesIn("+place_id")+`)
		ORDER BY c.source_id, c.model, c.seq`,
		func(r *reading) []any { return []any{&r.source, &r.at, &r.model, &r.usd, &r.inherited} })
	byModel := map[string]int64{}
	for i, r := range readings {
		before := r.inherited
		if i > 0 && readings[i-1].source == r.source && readings[i-1].model == r.model {
			before = readings[i-1].usd
		}
		if r.usd < before {
			before = 0 // the total was reset
		}
		if in.HasTime(r.at) && r.usd > 0 {
			byModel[price.Canonical(r.model)] += nanos(r.usd - before)
		}
	}
	return byModel, err
}
