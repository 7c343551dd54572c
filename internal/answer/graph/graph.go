// Package graph owns how sessions, projects, files and tools are connected: who touched
// what (files.go, changed.go, pairs.go), which session came from which (lineage.go), and who
// made a commit or a pull request (made.go, makers.go).
//
// No edge is stored. Each query works them out from the record of activity, in time that
// grows with the steps in its scope, so a session of 2,000 files costs 2,000 steps and
// not two million pairs. A subagent's work counts as its session's.
package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/fixes"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
)

// A Summary counts a scope's nodes and edges.
type Summary struct {
	Scope         scope.Description      `json:"scope"`
	Sessions      int                    `json:"sessions"`
	Subagents     int                    `json:"subagents"`
	Projects      int                    `json:"projects"`
	Files         int                    `json:"distinct_files"`
	Tools         int                    `json:"tools"`
	Notes         int                    `json:"notes"`
	Commits       int                    `json:"commits"` // whose hashes were printed
	PullRequests  int                    `json:"pull_requests"`
	FilePairs     int                    `json:"file_pairs"`
	LargeSessions int                    `json:"sessions_left_out_of_pairs"`
	Lineage       int                    `json:"lineage_edges"`
	Fixes         int                    `json:"error_resolution_edges"`
	TopProjects   top.List[*ProjectNode] `json:"top_projects"`
}

// A ProjectNode is a project with what hangs on it.
type ProjectNode struct {
	Project     string         `json:"project"`
	ProjectPath string         `json:"project_path"`
	Sessions    int            `json:"sessions"`
	Files       int            `json:"files"`
	Tools       map[string]int `json:"calls_by_tool"`
}

// Summarise counts the graph of a scope.
func Summarise(tx *store.Tx, in *scope.Scope, limit top.Limit) (*Summary, error) {
	g := &Summary{Scope: in.Describe()}
	files, err := activity.LoadFiles(tx)
	if err != nil {
		return nil, err
	}
	perProject, err := session.CountByProject(tx, in)
	if err != nil {
		return nil, err
	}
	projects, tools, touches := map[string]*ProjectNode{}, map[string]bool{}, newTouches(files)
	for path, sessions := range perProject {
		projects[path] = &ProjectNode{Project: project.Name(path), ProjectPath: path, Sessions: sessions, Tools: map[string]int{}}
		g.Sessions += sessions
	}
	isCounted := map[activity.Made]bool{}
	err = activity.EachWith(tx, in, fixes.NewJob, func(s *activity.Session, fixed []*fixes.Fix) {
		touches.add(s)
		for _, m := range madeIn(s) {
			if !isCounted[m.name] && m.URL == "" {
				g.Commits++
			} else if !isCounted[m.name] {
				g.PullRequests++
			}
			isCounted[m.name] = true
		}
		g.Fixes += len(fixed)
		threads, last := map[string]bool{"": true}, ""
		for i := range s.Steps {
			if step := &s.Steps[i]; step.Counts && step.Thread != last {
				threads[step.Thread], last = true, step.Thread
			}
		}
		g.Subagents += len(threads) - 1
		for step := range s.Calls() {
			tools[step.Tool] = true
			if projects[s.Project] != nil {
				projects[s.Project].Tools[step.Tool]++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for file := range touches.sessionsOf {
		if p := projects[file.ProjectPath]; p != nil {
			p.Files++
		}
	}
	g.Projects, g.Files, g.Tools = len(projects), len(touches.sessionsOf), len(tools)
	g.FilePairs, g.LargeSessions = touches.countPairs(), touches.largeSessions()
	g.TopProjects = top.Of(slices.Collect(maps.Values(projects)), limit.Or(10), func(a, b *ProjectNode) int {
		return cmp.Or(cmp.Compare(b.Sessions, a.Sessions), strings.Compare(a.ProjectPath, b.ProjectPath))
	})
	notes, err := note.List(tx, in, note.Query{})
	if err != nil {
		return nil, err
	}
	g.Notes = len(notes)
	g.Lineage, err = countLineage(tx, in)
	return g, err
}

// Siblings are the sessions of a project that began nearest to one of them.
type Siblings struct {
	Scope    scope.Description `json:"scope"`
	Session  session.Summary   `json:"session"`
	Siblings []session.Summary `json:"siblings"` // itself included, in order of starting
	LeftOut  int               `json:"left_out"`
}

// FindSiblings returns the siblings of the session with that id or unique prefix.
func FindSiblings(tx *store.Tx, in *scope.Scope, prefix string, limit top.Limit) (*Siblings, error) {
	of, err := session.Find(tx, prefix)
	if err != nil {
		return nil, err
	}
	rows, err := store.Column[int64](tx, "SELECT id FROM session s WHERE id = ?3 OR project = ?1 AND "+session.ActiveIn(in)+
		" ORDER BY id <> ?3, abs(started_at - ?2), key", of.ProjectPath, of.StartedAt, of.Row)
	if err != nil {
		return nil, err
	}
	nearest := top.First(rows, limit.Or(5))
	byRow, err := session.ByRow(tx, nearest.Items)
	list := top.Of(slices.Collect(maps.Values(byRow)), top.All, func(a, b session.Summary) int {
		return cmp.Or(cmp.Compare(a.StartedAt, b.StartedAt), strings.Compare(a.ID, b.ID))
	})
	return &Siblings{in.Describe(), of, list.Items, nearest.LeftOut}, err
}
