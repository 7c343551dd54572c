package exchange

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// A sessionRow is a main session, whole, with its subagents' work and cost.
type sessionRow struct {
	ID            string        `json:"id"`
	Agent         string        `json:"agent"`
	Project       string        `json:"project_name"`
	ProjectPath   string        `json:"project_path"`
	Dir           string        `json:"cwd"`
	Branch        string        `json:"git_branch"`
	Title         string        `json:"title"`
	FirstPrompt   string        `json:"first_user_prompt"`
	Model         string        `json:"model"` // the one that wrote the most
	StartedAt     scope.Instant `json:"start_time"`
	EndedAt       scope.Instant `json:"end_time"`
	WallSeconds   int64         `json:"duration_wall_seconds"`
	ActiveSeconds int           `json:"duration_active_seconds"`
	Messages      int           `json:"message_count"`
	Prompts       int           `json:"user_prompt_count"`
	Calls         int           `json:"tool_use_count"`
	Compactions   int           `json:"compaction_count"`
	Responses     int64         `json:"api_call_count"`
	Input         int64         `json:"total_input_tokens"`
	Output        int64         `json:"total_output_tokens"`
	CacheWrite    int64         `json:"total_cache_creation_tokens"`
	CacheRead     int64         `json:"total_cache_read_tokens"`
	USD           *float64      `json:"estimated_cost_usd"`
	IsApproximate bool          `json:"is_approximate"`

	source, modelOutput int64
	usage               cost.Sum
}

// sessions returns the main sessions of the export, newest first.
func (e *Export) sessions() ([]*sessionRow, error) {
	in, err := e.heldHere()
	if err != nil {
		return nil, err
	}
	listing, err := session.List(e.Tx, in, 0)
	if err != nil {
		return nil, err
	}
	rows, byRow := make([]*sessionRow, len(listing.Sessions)), map[int64]*sessionRow{}
	for i, s := range listing.Sessions {
		rows[i] = &sessionRow{
			ID: s.ID, Agent: s.Agent, Project: s.Project, ProjectPath: s.ProjectPath, Dir: s.Dir, Branch: s.Branch, Title: s.Title,
			StartedAt: s.StartedAt, EndedAt: s.EndedAt, WallSeconds: int64(s.EndedAt-s.StartedAt) / 1000, Messages: s.Messages, source: s.MainSource,
		}
		byRow[s.Row] = rows[i]
	}
	slices.SortFunc(rows, func(a, b *sessionRow) int {
		return cmp.Or(cmp.Compare(b.StartedAt, a.StartedAt), strings.Compare(a.ID, b.ID), strings.Compare(a.Agent, b.Agent))
	})
	whole := in.During(scope.Period{})
	whole.Places = nil
	var times []int64
	err = activity.Each(e.Tx, whole, func(s *activity.Session) {
		if row := byRow[s.Row]; row != nil {
			t := s.Totals(&times)
			row.ActiveSeconds, row.Prompts, row.Calls, row.Compactions = int(t.Active.Seconds()), t.Prompts, t.Calls, t.Compactions
		}
	})
	if err != nil {
		return nil, err
	}
	return rows, e.addUsage(whole, byRow)
}

func (e *Export) addUsage(in *scope.Scope, byRow map[int64]*sessionRow) error {
	type key struct {
		session int64
		model   string
	}
	usage, err := cost.Tally(e.Tx, in, e.Prices, func(session int64, model string, _ int64) key { return key{session, model} })
	if err != nil {
		return err
	}
	for k, sum := range usage {
		if row := byRow[k.session]; row != nil {
			row.usage.Merge(*sum)
			if row.Model == "" || cmp.Or(cmp.Compare(sum.Output, row.modelOutput), strings.Compare(row.Model, k.model)) > 0 {
				row.Model, row.modelOutput = k.model, sum.Output
			}
		}
	}
	for _, row := range byRow {
		u := row.usage
		row.Responses, row.Input, row.Output, row.CacheWrite, row.CacheRead = u.Responses, u.Input, u.Output, u.CacheWrite, u.CacheRead
		row.USD, row.IsApproximate = u.Priced(), u.ApproximateResponses > 0
	}
	return nil
}

func (e *Export) writeSessions(out *array) error {
	rows, err := e.sessions()
	if err != nil {
		return err
	}
	for _, row := range rows {
		prompt, err := store.Value[string](e.Tx, `SELECT substr(text, 1, 2000) FROM (SELECT * FROM placement WHERE source_id = ?) p
			CROSS JOIN whole_message m ON m.id = p.message_id WHERE type = 'prompt' ORDER BY p.seq LIMIT 1`, row.source)
		if err != nil {
			return err
		}
		row.FirstPrompt = redact.Text(prompt)
		if err := add(out, row); err != nil {
			return err
		}
	}
	return nil
}
