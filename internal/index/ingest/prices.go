package ingest

import (
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/transcript"
)

// The price table mirrors, for SQL users, the rates of each model and tariff in use.

type modelTariff struct {
	model  string
	tariff transcript.Tariff
}

// remirrorPrices follows a change of prices.
func (w *writer) remirrorPrices() error {
	used, err := store.All(w.tx, "SELECT DISTINCT model, tariff FROM price", func(m *modelTariff) []any { return []any{&m.model, &m.tariff} })
	if err != nil {
		return err
	}
	for _, m := range used {
		w.dirty.rates.add(m)
	}
	return w.tx.Exec("DELETE FROM price")
}

func (w *writer) updatePrices() error {
	var table *price.Table
	for m := range w.dirty.rates {
		mirrored, err := store.Value[bool](w.tx, "SELECT 1 FROM price WHERE model = ? AND tariff = ? LIMIT 1", m.model, m.tariff)
		if err != nil {
			return err
		}
		if mirrored {
			continue
		}
		if table == nil {
			if table, err = price.NewTable(w.config.Prices); err != nil {
				return err
			}
		}
		for i, t := range table.Terms(m.model, m.tariff) {
			r := t.Rates
			err := w.tx.Exec(`INSERT INTO price (model, tariff, precedence, first_day, last_day, prompt_over,
				is_known, input, output, cache_write_5m, cache_write_1h, cache_read, web_search)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, m.model, m.tariff, i, t.From, t.Until, t.Over,
				t.Known, r.Input, r.Output, r.CacheWrite5m, r.CacheWrite1h, r.CacheRead, price.USDPerWebSearch)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
