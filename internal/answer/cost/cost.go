// Package cost turns stored usage into dollars, at query time, so that a corrected
// price corrects the past too.
//
// A report adds up the spend table, which has a row for each transcript, day and model, or where
// it can the totals of each day.
// A row that straddles a boundary that matters (a local midnight, the end of the
// period, a long-context threshold) is replaced by its responses, so the result is
// exactly that of pricing each response. Blocks and causes need every response, and
// unpack them from the same rows.
package cost

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/session"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/system/project"
)

// A Dimension is what a report is broken down by.
type Dimension string

// The dimensions.
const (
	Day     Dimension = "day"
	Week    Dimension = "week"
	Month   Dimension = "month"
	Block   Dimension = "block"
	Model   Dimension = "model"
	Project Dimension = "project"
	Branch  Dimension = "branch"
	Session Dimension = "session"
	Agent   Dimension = "agent"
	Person  Dimension = "person"
	Machine Dimension = "machine"
)

// Dimensions lists them all.
func Dimensions() []Dimension {
	return []Dimension{Day, Week, Month, Block, Model, Project, Branch, Session, Agent, Person, Machine}
}

// IsTime reports whether rows are spans of time.
func (d Dimension) IsTime() bool { return d == Day || d == Week || d == Month || d == Block }

// A Row is one line of a report.
type Row struct {
	Key string `json:"key"` // the day, the week's Monday, the month, the block's start, or a name or id
	Figures

	Project     string `json:"project,omitempty"`
	ProjectPath string `json:"project_path,omitempty"`
	Branch      string `json:"branch,omitempty"`
	SessionID   string `json:"session_id,omitempty"`
	ShortID     string `json:"short_id,omitempty"`
	Title       string `json:"title,omitempty"`
	Person      string `json:"person,omitempty"` // whose machine it is, or whose session if another's

	// These are a block's.
	Agent     string        `json:"agent,omitempty"`
	StartedAt scope.Instant `json:"started_at,omitzero"`
	ResetsAt  scope.Instant `json:"resets_at,omitzero"`

	// UnknownUsage counts its sessions that recorded none. It is given by agent.
	UnknownUsage int `json:"sessions_without_usage,omitzero"`

	key     rowKey
	session int64
}

// A Report is the cost of a scope.
type Report struct {
	By             Dimension      `json:"by"`
	Total          Sum            `json:"total"`
	Rows           []*Row         `json:"rows"`
	UnpricedModels []string       `json:"unpriced_models"`
	Unpriced       []Unpriced     `json:"unpriced"`
	UnknownUsage   map[string]int `json:"sessions_without_usage"` // by agent
	PricesAsOf     string         `json:"prices_as_of"`
	Steps          []Step         `json:"explain,omitempty"`
	*Standing
}

// Calculate reports the cost of a scope. Time rows are oldest first, others costliest first.
func Calculate(tx *store.Tx, in *scope.Scope, prices *price.Table, by Dimension) (*Report, error) {
	keyOf, err := keysFor(tx, in, by)
	if err != nil {
		return nil, err
	}
	report := &Report{By: by, PricesAsOf: prices.AsOf}
	rows, unpriced := map[rowKey]*Row{}, unpricedModels{}
	each := eachPriced[rowKey]
	if by == Day || by == Week || by == Month || by == Model {
		each = eachPricedTotal
	}
	err = each(tx, in, prices, keyOf, func(key rowKey, u *usage, quote price.Quote) {
		if rows[key] == nil {
			rows[key] = &Row{key: key, session: u.session}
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
	if report.UnknownUsage, err = sessionsWithoutUsage(tx, in); err != nil {
		return nil, err
	}
	for agent, sessions := range report.UnknownUsage {
		if by == Agent {
			key := rowKey{name: agent}
			rows[key] = cmp.Or(rows[key], &Row{key: key})
			rows[key].UnknownUsage = sessions
		}
	}
	report.Rows = slices.AppendSeq([]*Row{}, maps.Values(rows))
	slices.SortFunc(report.Rows, func(a, b *Row) int {
		byKey := cmp.Or(cmp.Compare(a.key.start, b.key.start), strings.Compare(a.key.name, b.key.name), strings.Compare(a.key.part, b.key.part))
		if by.IsTime() {
			return byKey
		}
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(b.Output, a.Output), byKey)
	})
	return report, report.label(tx)
}

// sessionsWithoutUsage counts those in which the model answered, and no tokens were recorded.
func sessionsWithoutUsage(tx *store.Tx, in *scope.Scope) (map[string]int, error) {
	counts := map[string]int{}
	return counts, tx.Each(`SELECT agent FROM session s
		WHERE may_lack_usage AND `+session.ActiveIn(in)+`
		AND NOT EXISTS (SELECT 1 FROM source CROSS JOIN response ON source_id = source.id WHERE session_id = s.id)
		AND EXISTS (SELECT 1 FROM message WHERE source_id = main_source AND type = 'reply')`, func(row store.Row) error {
		counts[string(row.Bytes(0))]++
		return nil
	})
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
		if row.Responses > 0 {
			row.Cost = row.Priced()
		}
		key := row.key
		switch r.By {
		case Project:
			row.Key, row.Project, row.ProjectPath = project.Name(key.name), project.Name(key.name), key.name
		case Branch:
			row.Key, row.Branch, row.Project, row.ProjectPath = key.part, key.part, project.Name(key.name), key.name
		case Machine:
			row.Key, row.Person = key.part, key.name
		case Block:
			row.Key, row.Agent = "undated", key.name
			if key.start != 0 {
				row.Key, row.StartedAt, row.ResetsAt = time.UnixMilli(key.start).UTC().Format(time.RFC3339), scope.Instant(key.start), scope.Instant(key.start+blockMillis)
			}
		default:
			row.Key = key.name
		}
		if s, ok := sessions[row.session]; ok {
			row.Key, row.SessionID, row.ShortID, row.Title, row.Project, row.ProjectPath = s.ID, s.ID, s.ShortID, s.Title, s.Project, s.ProjectPath
			row.Person = s.Or("")
		}
	}
	return err
}
