package web

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/service"
)

// A sessionList is the sessions behind a figure.
type sessionList struct {
	*report.SessionShares
	report.Ranking
}

type sessionsPage struct {
	sessionList
	Choices []choice
	More    string
}

var measures = []option{
	{string(report.ByCost), "Costliest first"}, {string(report.ByPrompts), "Most prompts first"}, {string(report.ByEdits), "Most edits first"},
	{string(report.ByTime), "Longest first"}, {string(report.ByCalls), "Most tool calls first"}, {string(report.ByFailures), "Most failures first"},
	{string(report.ByCommits), "Most commits first"},
}

func (v *visit) sessions() (err error) {
	ranking := report.Ranking{By: report.Measure(v.Params.Get("by")), Model: v.Params.Get("model"), Tool: v.Params.Get("tool")}
	if ranking.By != report.ByRecency && !slices.ContainsFunc(measures, func(o option) bool { return o.Value == string(ranking.By) }) {
		return service.UsageError{Err: fmt.Errorf("sessions cannot be ordered by %q", ranking.By)}
	}
	p := &sessionsPage{Choices: []choice{v.choice("by", "Order", "Last active first", measures...)}}
	if ranking.Model != "" {
		p.Choices = append(p.Choices, v.choice("model", "Model", "All models"))
	}
	if ranking.Tool != "" && ranking.By == report.ByCalls {
		p.Choices = append(p.Choices, v.choice("tool", "Tool", "All tools"))
	}
	if v.Params.Get("only") != "" {
		which := v.choice("only", "Which", "All sessions")
		which.Options[1].Label = "Only these"
		p.Choices = append(p.Choices, which)
	}
	limit := v.limit(50)
	p.sessionList, err = v.listSessions(ranking, limit)
	if err != nil {
		return err
	}
	v.Page, p.More = p, v.more(limit, p.LeftOut)
	return nil
}

// keepSessions narrows the page to the sessions with some ids, if there are any.
func (v *visit) keepSessions(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	rows := make([]int64, len(ids))
	for i, id := range ids {
		row, err := scope.FindSession(v.tx, id)
		if err != nil {
			return notFound(err)
		}
		rows[i] = row
	}
	v.in.Sessions = v.in.Only(rows).Sessions
	return nil
}

func (v *visit) listSessions(ranking report.Ranking, limit top.Limit) (sessionList, error) {
	shares, err := report.RankSessions(v.tx, v.in, v.prices, ranking, limit)
	return sessionList{shares, ranking}, err
}

// List is for the template.
func (p *sessionsPage) List() sessionList { return p.sessionList }

// Count counts the sessions, with those that are left out.
func (l sessionList) Count() int { return len(l.Items) + l.LeftOut }

// Measured words an amount of what the list is ranked by. It is "" where that is cost or recency.
func (l sessionList) Measured(amount int) string {
	switch l.By {
	case report.ByPrompts:
		return terminal.Count(amount, "prompt")
	case report.ByEdits:
		return terminal.Count(amount, "edit")
	case report.ByTime:
		return terminal.Duration(time.Duration(amount)*time.Second) + " active"
	case report.ByFailures:
		return terminal.Count(amount, "failure")
	case report.ByCommits:
		return terminal.Count(amount, "commit")
	case report.ByCalls:
		return terminal.Count(amount, cmp.Or(l.Tool, "tool")+" call")
	}
	return ""
}
