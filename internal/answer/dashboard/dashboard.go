// Package dashboard gathers the overview that lore shows when run with no command.
package dashboard

import (
	"os"
	"path/filepath"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/price"
	"lore/internal/system/project"
	"lore/internal/transcript/claude"
)

const (
	topN      = 5
	chartDays = 30

	// safeRetentionDays is the cleanupPeriodDays from which there is no warning.
	safeRetentionDays = 365
)

// A Dashboard is the overview of a scope.
type Dashboard struct {
	Lifetime Lifetime `json:"lifetime"`
	Coverage Coverage `json:"coverage"`
	Today    Period   `json:"today"`
	Week     Period   `json:"week"` // the last seven days

	// Focus is the period that the top lists are for: the one asked for, else the
	// last week, else the last week in which anything happened.
	Focus       Period         `json:"focus"`
	TopTools    []ToolCount    `json:"top_tools"`
	TopProjects []ProjectCount `json:"top_projects"`
	Activity    []DayCount     `json:"activity"` // messages a day, up to the end of Focus

	UnpricedModels []string        `json:"unpriced_models"`
	Unpriced       []cost.Unpriced `json:"unpriced"`

	// Sweep is set if Claude Code is going to delete transcripts.
	Sweep *claude.Retention `json:"retention_warning"`
}

// A Period sums up some days.
type Period struct {
	From     string `json:"first_day"`
	To       string `json:"last_day"`
	Sessions int    `json:"sessions"`
	cost.Sum
}

// A ToolCount is a tool with its number of calls.
type ToolCount struct {
	Tool  string `json:"tool"`
	Count int    `json:"count"`
}

// A DayCount is a day with its number of messages.
type DayCount struct {
	Day      string `json:"day"`
	Messages int    `json:"messages"`
}

// A ProjectCount is a project with its number of sessions.
type ProjectCount struct {
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Sessions    int    `json:"sessions"`
}

type builder struct {
	tx     *store.Tx
	in     *scope.Scope
	prices *price.Table
}

// Build returns the dashboard of a scope. asked is the period that the user gave, if any.
func Build(tx *store.Tx, in *scope.Scope, asked scope.Period, prices *price.Table, now time.Time) (*Dashboard, error) {
	b, d := builder{tx, in, prices}, &Dashboard{}
	if err := b.lifetime(d); err != nil {
		return nil, err
	}
	focus, err := b.focus(asked, now)
	if err != nil {
		return nil, err
	}
	d.Today, err = b.period(scope.Days(now, 1))
	if err != nil {
		return nil, err
	}
	d.Week, err = b.period(scope.Days(now, 7))
	if err != nil {
		return nil, err
	}
	d.Focus, err = b.period(focus)
	if err != nil {
		return nil, err
	}
	d.TopTools, err = b.topTools(in.During(focus))
	if err != nil {
		return nil, err
	}
	d.TopProjects, err = b.topProjects(in.During(focus))
	if err != nil {
		return nil, err
	}
	d.Activity, err = b.activity(scope.Days(focus.To.Add(-time.Millisecond), chartDays))
	return d, err
}

// BuildLifetime returns the lifetime and coverage of a scope alone.
func BuildLifetime(tx *store.Tx, in *scope.Scope, prices *price.Table) (*Dashboard, error) {
	d := &Dashboard{}
	return d, builder{tx, in, prices}.lifetime(d)
}

// Sweep returns Claude Code's retention in the working directory, if it is short
// enough to warn of.
func Sweep(cfg *config.Config, workDir string) *claude.Retention {
	if _, err := os.Stat(filepath.Join(workDir, ".claude")); err != nil {
		if home, ok := project.FromGit(project.Clean(workDir), cfg.Home); ok {
			workDir = filepath.FromSlash(home.Checkout)
		}
	}
	if retention := claude.ReadRetention(cfg.ClaudeDir, workDir); retention.Days < safeRetentionDays {
		return &retention
	}
	return nil
}

func (b builder) focus(asked scope.Period, now time.Time) (scope.Period, error) {
	week := scope.Days(now, 7)
	if asked != (scope.Period{}) {
		if asked.To.IsZero() {
			asked.To = week.To
		}
		return asked, nil
	}
	last, err := store.Value[scope.Instant](b.tx, "SELECT coalesce(max(ended_at), 0) FROM session s WHERE "+session.ActiveIn(b.in))
	if lastActive := last.In(b.in.Zone); last != 0 && lastActive.Before(week.From) {
		return scope.Days(lastActive, 7), err
	}
	return week, err
}

func (b builder) period(span scope.Period) (p Period, err error) {
	in := b.in.During(span)
	p.To = span.To.Add(-time.Millisecond).Format(time.DateOnly)
	if !span.From.IsZero() {
		p.From = span.From.Format(time.DateOnly)
	}
	if p.Sessions, err = store.Value[int](b.tx, "SELECT count(*) FROM session s WHERE "+session.ActiveIn(in)); err != nil {
		return p, err
	}
	report, err := cost.Calculate(b.tx, in, b.prices, cost.Model)
	if err == nil {
		p.Sum = report.Total
	}
	return p, err
}

func (b builder) topTools(in *scope.Scope) ([]ToolCount, error) {
	tools, err := report.ByTool(b.tx, in, topN)
	counts := []ToolCount{}
	for _, t := range tools.Rows {
		counts = append(counts, ToolCount{t.Tool, t.Count})
	}
	return counts, err
}

func (b builder) topProjects(in *scope.Scope) ([]ProjectCount, error) {
	top, err := store.All(b.tx, "SELECT project, count(*) FROM session s WHERE "+session.ActiveIn(in)+" GROUP BY project ORDER BY 2 DESC, 1 LIMIT ?",
		func(p *ProjectCount) []any { return []any{&p.ProjectPath, &p.Sessions} }, topN)
	for i := range top {
		top[i].Project = project.Name(top[i].ProjectPath)
	}
	return top, err
}

func (b builder) activity(span scope.Period) ([]DayCount, error) {
	counted := activity.NewDays(b.in.Zone)
	err := activity.Each(b.tx, b.in.During(span), counted.Add)
	days := make([]DayCount, chartDays)
	for i := range days {
		day := span.From.Add(12*time.Hour).AddDate(0, 0, i).Format(time.DateOnly)
		days[i].Day = day
		if counted.ByDay[day] != nil {
			days[i].Messages = counted.ByDay[day].Count
		}
	}
	return days, err
}
