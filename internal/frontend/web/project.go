package web

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/deadend"
	"lore/internal/answer/graph"
	"lore/internal/answer/report"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/service"
	"lore/internal/text/shell"
)

type projectsPage struct {
	Choices  []choice
	Rows     []*report.Project
	Unpriced []cost.Unpriced
}

func (v *visit) projects() error {
	choices, err := v.historyChoices("All time")
	if err != nil {
		return err
	}
	all, err := service.Projects().From(v.snapshot, top.All)
	if err != nil {
		return err
	}
	period, agent := choices[0], choices[2]
	v.Page = &projectsPage{Choices: []choice{period, agent}, Rows: all.Rows, Unpriced: all.Unpriced}
	return nil
}

type projectPage struct {
	Path string
	*report.Overview
	Ring     ring
	Sessions session.Listing
	Tools    ranking
	DeadEnds *deadend.Listing
}

func (v *visit) project() (err error) {
	const filesInRing, newest = 26, 8
	if len(v.in.Projects) != 1 || len(v.in.Notes) > 0 {
		v.in.Notes = nil
		return notFound(fmt.Errorf("no one project in the history is named %q", v.filter.Project))
	}
	p := &projectPage{Path: v.in.Projects[0]}
	p.DeadEnds, err = service.DeadEnds(false).From(v.snapshot, newest)
	if err != nil {
		return err
	}
	p.Overview, err = service.Story().From(v.snapshot, top.Usual)
	if err != nil {
		return err
	}
	p.Sessions, err = service.Sessions().From(v.snapshot, newest)
	if err != nil {
		return err
	}
	together, err := graph.FindTogether(v.tx, v.in, filesInRing)
	if err != nil {
		return err
	}
	v.Page, v.Title, p.Ring, p.Tools = p, v.Label(p.Path), v.ring(together), v.toolRanking(p.Overview.Tools.Items)
	return nil
}

type filePage struct {
	File *activity.File
	*graph.FileHistory
	Stories    []fileStory
	Neighbours ranking
	More       string
	Versions   string // the command that lists them
}

// A fileStory is one session's changes to a file, under the prompts that led to them.
type fileStory struct {
	*graph.FileSession
	Prompts []promptChanges
}

type promptChanges struct {
	Prompt, PromptID string
	Changes          []*graph.Change
}

func (v *visit) file() (err error) {
	const step, most, neighbours = 20, 500, 12
	name, limit := v.Params.Get("path"), max(1, v.number("limit", step, most))
	if name == "" {
		return notFound(errors.New("no file is named"))
	}
	p := &filePage{}
	var with *graph.Cooccurrence
	if p.FileHistory, with, err = graph.DescribeFile(v.tx, v.in, name, top.Limit(limit), neighbours); err != nil {
		return err
	}
	if len(p.Files.Items) == 0 {
		return notFound(fmt.Errorf("no session read or changed %s", name))
	}
	for _, s := range p.Sessions.Items {
		story := fileStory{FileSession: s}
		for i, change := range s.Changes {
			if i == 0 || change.PromptID != s.Changes[i-1].PromptID || change.Prompt != s.Changes[i-1].Prompt {
				story.Prompts = append(story.Prompts, promptChanges{Prompt: terminal.Truncate(change.Prompt, 300), PromptID: change.PromptID})
			}
			last := &story.Prompts[len(story.Prompts)-1]
			last.Changes = append(last.Changes, change)
		}
		p.Stories = append(p.Stories, story)
	}
	var rows []rankedRow
	for _, n := range with.Neighbours.Items {
		rows = append(rows, rankedRow{Label: path.Base(n.Path), Detail: strings.TrimPrefix(path.Dir(n.Path), "."), URL: v.FileURL(n.File), value: n.Sessions})
	}
	if p.Sessions.LeftOut > 0 && limit < most {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	p.File, p.Neighbours = p.Files.Items[0], newRanking("Touched with it", "sessions", rows)
	v.Page, v.Title, p.Versions = p, path.Base(p.File.Path), "lore file versions "+shell.Quote(p.File.FullPath())
	return nil
}
