// Package cost turns stored usage into dollars, at query time, so that a corrected
// price corrects the past too.
//
// A report adds up the spend table, which has a row for each transcript, day and model.
// A row that straddles a boundary that matters (a local midnight, the end of the
// period, a long-context threshold) is replaced by its responses, so the result is
// exactly that of pricing each response.
package cost

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lore/internal/price"
	"lore/internal/project"
	"lore/internal/scope"
	"lore/internal/session"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A Dimension is what a report is broken down by.
type Dimension string

// The dimensions.
const (
	Day     Dimension = "day"
	Week    Dimension = "week"
	Month   Dimension = "month"
	Model   Dimension = "model"
	Project Dimension = "project"
	Session Dimension = "session"
	Agent   Dimension = "agent"
)

// Dimensions lists them all.
func Dimensions() []Dimension { return []Dimension{Day, Week, Month, Model, Project, Session, Agent} }

// IsTime reports whether rows are spans of time.
func (d Dimension) IsTime() bool { return d == Day || d == Week || d == Month }

// Tokens are token counts as reports give them.
type Tokens struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	CacheRead  int64 `json:"cache_read_tokens"`
}

func (t *Tokens) add(u transcript.Tokens, sign int64) {
	t.Input += sign * u.Input
	t.Output += sign * u.Output
	t.CacheWrite += sign * (u.CacheWrite5m + u.CacheWrite1h)
	t.CacheRead += sign * u.CacheRead
}

// A Sum is the usage of some responses. USD covers those that have a price.
type Sum struct {
	Tokens
	USD               float64 `json:"cost_usd"`
	CacheHitRate      float64 `json:"cache_hit_rate"` // reads as a share of all prompt tokens
	Responses         int64   `json:"responses"`
	UnpricedResponses int64   `json:"unpriced_responses"`

	nanoUSD int64 // whole numbers add up the same in any order
}

func nanos(usd float64) int64 { return int64(usd*1e9 + 0.5) }

func (s *Sum) add(u *usage, quote price.Quote) {
	s.Tokens.add(u.tokens, 1)
	s.Responses += u.responses
	if !quote.Known {
		s.UnpricedResponses += u.responses
	}
	s.nanoUSD += nanos(quote.USD(u.tokens, u.webSearches))
	s.USD = float64(s.nanoUSD) / 1e9
	s.CacheHitRate = float64(s.CacheRead) / float64(max(1, s.Input+s.CacheWrite+s.CacheRead))
}

// Priced returns the cost, or nil if none of the responses has a price.
func (s Sum) Priced() *float64 {
	if s.UnpricedResponses > 0 && s.UnpricedResponses == s.Responses {
		return nil
	}
	return &s.USD
}

// A Row is one line of a report.
type Row struct {
	Key string `json:"key"` // the day, the week's Monday, the month, or a name or id
	Sum
	Cost *float64 `json:"cost_usd"` // null if unpriced; hides Sum.USD in JSON

	Project     string `json:"project,omitempty"`
	ProjectPath string `json:"project_path,omitempty"`
	SessionID   string `json:"session_id,omitempty"`
	ShortID     string `json:"short_id,omitempty"`
	Title       string `json:"title,omitempty"`

	session int64
}

// A Report is the cost of a scope.
type Report struct {
	By             Dimension  `json:"by"`
	Total          Sum        `json:"total"`
	Rows           []*Row     `json:"rows"`
	UnpricedModels []string   `json:"unpriced_models"`
	Unpriced       []Unpriced `json:"unpriced"`
	PricesAsOf     string     `json:"prices_as_of"`
	Steps          []Step     `json:"explain,omitempty"`
}

// Calculate reports the cost of a scope. Time rows are oldest first, others costliest first.
func Calculate(tx *store.Tx, in *scope.Scope, prices *price.Table, by Dimension) (*Report, error) {
	keyOf, err := keyFunc(tx, by, in.Zone)
	if err != nil {
		return nil, err
	}
	report := &Report{By: by, PricesAsOf: prices.AsOf}
	rows, unpriced := map[string]*Row{}, unpricedModels{}
	uniform := func(u *usage) bool {
		return in.HasTime(u.firstAt) && in.HasTime(u.lastAt) && keyOf(u, u.firstAt) == keyOf(u, u.lastAt) &&
			prices.Quote(u.request(u.minPrompt)).Long == prices.Quote(u.request(u.maxPrompt)).Long
	}
	err = eachUsage(tx, in, uniform, func(u *usage) {
		if u.tokens == (transcript.Tokens{}) && u.webSearches == 0 {
			return
		}
		key, quote := keyOf(u, u.firstAt), prices.Quote(u.request(u.maxPrompt))
		if rows[key] == nil {
			rows[key] = &Row{Key: key, session: u.session}
		}
		rows[key].add(u, quote)
		report.Total.add(u, quote)
		if !quote.Known {
			unpriced.add(u, prices)
		}
	})
	if err != nil {
		return nil, err
	}
	if report.Unpriced, report.UnpricedModels, err = unpriced.list(tx, in); err != nil {
		return nil, err
	}
	report.Rows = slices.AppendSeq([]*Row{}, maps.Values(rows))
	slices.SortFunc(report.Rows, func(a, b *Row) int {
		if by.IsTime() {
			return strings.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(b.Output, a.Output), strings.Compare(a.Key, b.Key))
	})
	return report, report.label(tx)
}

// keyFunc returns the function that names the row for usage at a time.
func keyFunc(tx *store.Tx, by Dimension, zone *time.Location) (func(u *usage, at int64) string, error) {
	switch by {
	case Model:
		return func(u *usage, _ int64) string { return u.model }, nil
	case Project, Session, Agent:
		column := map[Dimension]string{Project: "project", Session: "key || ' ' || agent", Agent: "agent"}[by]
		names := map[int64]string{}
		var id int64
		var name string
		err := tx.Each("SELECT id, "+column+" FROM session", func(row store.Row) error {
			err := row.Scan(&id, &name)
			names[id] = name
			return err
		})
		return func(u *usage, _ int64) string { return names[u.session] }, err
	default:
		return func(_ *usage, at int64) string { return timeKey(by, at, zone) }, nil
	}
}

func timeKey(by Dimension, unixMilli int64, zone *time.Location) string {
	if unixMilli == 0 {
		return "undated"
	}
	year, month, day := time.UnixMilli(unixMilli).In(zone).Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	switch by {
	case Month:
		return date.Format("2006-01")
	case Week:
		date = date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
	default:
	}
	return date.Format(time.DateOnly)
}

// label replaces the keys that rows were grouped by with those that people use.
func (r *Report) label(tx *store.Tx) (err error) {
	var sessions map[int64]session.Summary
	if r.By == Session {
		ids := make([]int64, len(r.Rows))
		for i, row := range r.Rows {
			ids[i] = row.session
		}
		sessions, err = session.ByRow(tx, ids)
	}
	for _, row := range r.Rows {
		row.Cost = row.Priced()
		if r.By == Project {
			row.ProjectPath, row.Project = row.Key, project.Name(row.Key)
			row.Key = row.Project
		}
		if s, ok := sessions[row.session]; ok {
			row.Key, row.SessionID, row.ShortID, row.Title, row.Project, row.ProjectPath = s.ID, s.ID, s.ShortID, s.Title, s.Project, s.ProjectPath
		}
	}
	return err
}
