package web

import (
	"fmt"

	"lore/internal/answer/cost"
	"lore/internal/answer/deadend"
	"lore/internal/answer/graph"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/service"
)

type projectsPage struct {
	Rows     []*report.Project
	Unpriced []cost.Unpriced
}

func (v *visit) projects() error {
	if err := v.assumeOwn(); err != nil {
		return err
	}
	all, err := service.Projects().From(v.snapshot, top.All)
	if err != nil {
		return err
	}
	v.Page = &projectsPage{Rows: all.Rows, Unpriced: all.Unpriced}
	return nil
}

type projectPage struct {
	Path string
	*report.Overview
	Ring     ring
	Sessions sessionList
	Tools    ranking
	DeadEnds []*deadend.DeadEnd
}

func (v *visit) project() (err error) {
	const filesInRing, newest = 26, 8
	if v.filter.Project == "" {
		return redirection(v.Link("/projects"))
	}
	if len(v.in.Projects) != 1 || len(v.in.Notes) > 0 {
		v.in.Notes = nil
		return notFound(fmt.Errorf("no one project in the history is named %q", v.filter.Project))
	}
	if err := v.assumeOwnIfAny(); err != nil {
		return err
	}
	p := &projectPage{Path: v.in.Projects[0]}
	var together graph.Together
	err = v.sideBySide(
		func(v *visit) (err error) {
			p.Overview, err = service.Story().From(v.snapshot, top.Usual)
			return err
		},
		func(v *visit) (err error) {
			p.DeadEnds, err = v.snapshot.NewestDeadEnds(newest)
			return err
		},
		func(v *visit) (err error) {
			together, err = graph.FindTogether(v.tx, v.in, filesInRing)
			return err
		},
		func(v *visit) (err error) {
			p.Sessions, err = v.listSessions(report.Ranking{}, newest)
			return err
		},
	)
	if err != nil {
		return err
	}
	v.Page, v.Title, p.Ring, p.Tools = p, v.Label(p.Path), v.ring(together), v.toolRanking(p.Overview.Tools.Items)
	return nil
}
