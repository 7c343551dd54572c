package dashboard

import (
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/session"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// Lifetime is all use so far: by Claude Code's own tally where there is one, since
// that remembers sessions that were swept before lore came, and else by lore's.
type Lifetime struct {
	Sessions       int    `json:"sessions"`
	Messages       int    `json:"messages"`
	ActiveDays     int    `json:"active_days"`
	FavouriteModel string `json:"favourite_model"`
	AsOf           string `json:"as_of,omitempty"` // the tally's date; empty if the figures are lore's
}

// Coverage is how much of the lifetime lore holds.
type Coverage struct {
	Sessions int           `json:"sessions"`
	Gone     int           `json:"sessions_gone_from_disk"`
	Since    scope.Instant `json:"since"`
	cost.Sum

	// Percent is null without a tally to compare with. It can pass 100, because the
	// client updates its tally only now and then.
	Percent *float64 `json:"percent"`
}

func (b builder) lifetime(d *Dashboard) (err error) {
	always := b.in.During(scope.Period{})
	d.Coverage, _, err = store.First(b.tx, `SELECT count(*), coalesce(sum(gone), 0), coalesce(min(nullif(started_at, 0)), 0), coalesce(sum(messages), 0)
		FROM session s WHERE `+session.ActiveIn(always),
		func(c *Coverage) []any { return []any{&c.Sessions, &c.Gone, &c.Since, &d.Lifetime.Messages} })
	if err != nil {
		return err
	}
	models, err := cost.Calculate(b.tx, always, b.prices, cost.Model)
	if err != nil {
		return err
	}
	d.Coverage.Sum, d.UnpricedModels = models.Total, models.UnpricedModels
	d.Unpriced = models.Unpriced

	tally, found, err := store.First(b.tx, "SELECT sessions, messages, active_days, favourite_model, as_of FROM lifetime ORDER BY as_of DESC LIMIT 1",
		func(l *Lifetime) []any {
			return []any{&l.Sessions, &l.Messages, &l.ActiveDays, &l.FavouriteModel, &l.AsOf}
		})
	if err != nil {
		return err
	}
	if found && always.Sessions == nil && always.Places == nil {
		d.Lifetime, d.Coverage.Percent = tally, new(100*float64(d.Coverage.Sessions)/float64(tally.Sessions))
		return nil
	}
	var most int64
	for _, model := range models.Rows {
		if tokens := model.Input + model.Output; tokens > most {
			most, d.Lifetime.FavouriteModel = tokens, model.Key
		}
	}
	d.Lifetime.Sessions = d.Coverage.Sessions
	d.Lifetime.ActiveDays, err = b.activeDays(always)
	return err
}

// activeDays counts the days on which a session began or ended, or a model answered.
func (b builder) activeDays(in *scope.Scope) (int, error) {
	sessions := " FROM session s WHERE " + session.ActiveIn(in)
	spend := " FROM spend WHERE " + in.SessionsIn("session_id") + " AND " + in.PlacesIn("place_id")
	times, err := store.Column[int64](b.tx, "SELECT started_at"+sessions+" UNION ALL SELECT ended_at"+sessions+
		" UNION ALL SELECT first_at"+spend+" UNION ALL SELECT last_at"+spend)
	days := map[[2]int]bool{}
	for _, at := range times {
		if at != 0 {
			t := time.UnixMilli(at).In(in.Zone)
			days[[2]int{t.Year(), t.YearDay()}] = true
		}
	}
	return len(days), err
}
