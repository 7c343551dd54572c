package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/price"
	"lore/internal/system/project"
)

// A Breakdown is a scope by one kind of row.
type Breakdown[T any] struct {
	Scope   scope.Description `json:"scope"`
	Rows    []T               `json:"rows"`
	LeftOut int               `json:"left_out"`

	Unpriced []cost.Unpriced `json:"unpriced,omitempty"` // where rows have dollars
}

func newBreakdown[T any](in *scope.Scope, rows top.List[T]) *Breakdown[T] {
	return &Breakdown[T]{Scope: in.Describe(), Rows: rows.Items, LeftOut: rows.LeftOut}
}

// List returns the rows with the number left out.
func (b *Breakdown[T]) List() top.List[T] { return top.List[T]{Items: b.Rows, LeftOut: b.LeftOut} }

// A Tool counts one tool's calls.
type Tool struct {
	Tool string `json:"tool"`
	activity.Uses
	PerSession float64 `json:"per_session"`
	Failed     int     `json:"failures"`
}

type toolCounts map[string]*Tool

func (counts toolCounts) add(s *activity.Session) {
	for step := range s.Calls() {
		t := entry(counts, step.Tool)
		t.Add(s.Row)
		if step.Verdict.Failed() {
			t.Failed++
		}
	}
}

func (counts toolCounts) list(limit top.Limit) top.List[*Tool] {
	for name, t := range counts {
		t.Tool, t.PerSession = name, float64(t.Count)/float64(t.Sessions)
	}
	return top.Of(slices.Collect(maps.Values(counts)), limit, func(a, b *Tool) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Tool, b.Tool)) })
}

// ByTool returns the most used tools.
func ByTool(tx *store.Tx, in *scope.Scope, limit top.Limit) (*Breakdown[*Tool], error) {
	counts := toolCounts{}
	err := activity.Each(tx, in, counts.add)
	return newBreakdown(in, counts.list(limit.Or(10))), err
}

// A Chain counts how often one tool followed another within a thread.
type Chain struct {
	First string `json:"first"`
	Then  string `json:"then"`
	activity.Uses
}

// ByChain returns the commonest pairs of tools.
func ByChain(tx *store.Tx, in *scope.Scope, limit top.Limit) (*Breakdown[*Chain], error) {
	chains, previous := map[[2]string]*Chain{}, map[string]*activity.Step{}
	err := activity.Each(tx, in, func(s *activity.Session) {
		clear(previous)
		for step := range s.Calls() {
			if before := previous[step.Thread]; before != nil && before.Source == step.Source {
				c := entry(chains, [2]string{before.Tool, step.Tool})
				c.First, c.Then = before.Tool, step.Tool
				c.Add(s.Row)
			}
			previous[step.Thread] = step
		}
	})
	return newBreakdown(in, top.Of(slices.Collect(maps.Values(chains)), limit.Or(15), func(a, b *Chain) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.First, b.First), strings.Compare(a.Then, b.Then))
	})), err
}

// A Model is one model's usage.
type Model struct {
	Model    string `json:"model"`
	Sessions int    `json:"sessions"` // in which it answered
	cost.Figures
	Split         cost.Split `json:"cost_usd_by_kind"`
	MeanOutput    int64      `json:"mean_output_tokens"`
	ActiveSeconds int        `json:"mean_active_seconds"` // of those sessions, whole
}

type sessionModel struct {
	session int64
	model   string
}

func bySessionAndModel(session int64, model string, _ int64) sessionModel {
	return sessionModel{session, model}
}

// ByModel returns the costliest models.
func ByModel(tx *store.Tx, in *scope.Scope, prices *price.Table, limit top.Limit) (*Breakdown[*Model], error) {
	usage, err := cost.Tally(tx, in, prices, bySessionAndModel)
	if err != nil {
		return nil, err
	}
	unpriced, err := cost.UnpricedOf(tx, in, prices, usage)
	if err != nil {
		return nil, err
	}
	var times []int64
	active := map[int64]int{}
	err = activity.Each(tx, in, func(s *activity.Session) { active[s.Row] = int(s.Totals(&times).Active.Seconds()) })
	models := map[string]*Model{}
	for key, sum := range usage {
		m := entry(models, key.model)
		m.Merge(*sum)
		m.Model, m.Sessions, m.ActiveSeconds = key.model, m.Sessions+1, m.ActiveSeconds+active[key.session]
	}
	for _, m := range models {
		m.Split, m.MeanOutput, m.ActiveSeconds = m.ByKind(), m.Output/int64(m.Sessions), m.ActiveSeconds/m.Sessions
	}
	b := newBreakdown(in, top.Of(slices.Collect(maps.Values(models)), limit.Or(15), func(a, b *Model) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(b.Output, a.Output), strings.Compare(a.Model, b.Model))
	}))
	b.Unpriced = unpriced
	return b, err
}

// A Project is one project's usage.
type Project struct {
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Sessions    int    `json:"sessions"`
	cost.Figures
	Share      float64       `json:"share_of_cost"`
	TopModel   string        `json:"top_model"` // the one in the most sessions
	LastActive scope.Instant `json:"last_activity"`

	models map[string]int
}

// ByProject returns the costliest projects.
func ByProject(tx *store.Tx, in *scope.Scope, prices *price.Table, limit top.Limit) (*Breakdown[*Project], error) {
	usage, err := cost.Tally(tx, in, prices, bySessionAndModel)
	if err != nil {
		return nil, err
	}
	unpriced, err := cost.UnpricedOf(tx, in, prices, usage)
	if err != nil {
		return nil, err
	}
	projects, pathOf := map[string]*Project{}, map[int64]string{}
	named := func(path string) *Project {
		if projects[path] == nil {
			projects[path] = &Project{Project: project.Name(path), ProjectPath: path, models: map[string]int{}}
		}
		return projects[path]
	}
	err = tx.Each("SELECT id, project, ended_at, "+session.ActiveIn(in)+" FROM session s", func(row store.Row) error {
		var id int64
		var path string
		var ended scope.Instant
		var isActive bool
		err := row.Scan(&id, &path, &ended, &isActive)
		pathOf[id] = path
		if isActive {
			p := named(path)
			p.Sessions, p.LastActive = p.Sessions+1, max(p.LastActive, ended)
		}
		return err
	})
	var whole cost.Sum
	for key, sum := range usage {
		p := named(pathOf[key.session])
		p.Merge(*sum)
		p.models[key.model]++
		whole.Merge(*sum)
	}
	for _, p := range projects {
		if whole.USD > 0 {
			p.Share = p.USD / whole.USD
		}
		for model, sessions := range p.models {
			if cmp.Or(sessions-p.models[p.TopModel], strings.Compare(p.TopModel, model)) > 0 {
				p.TopModel = model
			}
		}
	}
	b := newBreakdown(in, top.Of(slices.Collect(maps.Values(projects)), limit.Or(15), func(a, b *Project) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), b.Sessions-a.Sessions, strings.Compare(a.ProjectPath, b.ProjectPath))
	}))
	b.Unpriced = unpriced
	return b, err
}
