package web

import (
	"cmp"
	"runtime"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/graph"
	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// facts are what a session's page tells beside the conversation.
type facts struct {
	Cost     *cost.Report
	InPeriod *cost.Sum // set if some of the cost lies outside the scope's period
	Lineage  []relative
	Resume   string
}

type relative struct{ Relation, ID, Title string }

// addFacts also returns the session's commits and pull requests, which it comes by on the way.
func (s *sessionView) addFacts(p *sessionPage) ([]*graph.Made, error) {
	of := p.Session
	if err := s.addCost(p); err != nil {
		return nil, err
	}
	restore := ""
	if of.Gone && s.call.IsArchived(of) {
		of.Gone, restore = false, "lore session restore "+shell.Quote(of.ShortID)+" && "
	}
	if r, err := session.Resume(of, s.call.Agents(), runtime.GOOS); err == nil {
		p.Resume = restore + r.Command
	}
	lineage, err := service.Lineage(of.ID).From(s.snapshot, 1)
	if err != nil {
		return nil, err
	}
	for _, e := range lineage.Edges {
		r := relative{Relation: strings.ReplaceAll(string(e.Relation), "-", " "), ID: e.To}
		if e.To == of.ID {
			r.ID, r.Relation = e.From, cmp.Or(map[transcript.Relation]string{transcript.ForkOf: "forked into", transcript.Continues: "continued in"}[e.Relation], r.Relation)
		}
		for _, other := range lineage.Relatives {
			if other.ID == r.ID {
				r.Title = present.Title(other.Title)
			}
		}
		if e.Relation != graph.SubagentOf && (e.From == of.ID || e.To == of.ID) {
			p.Lineage = append(p.Lineage, r)
		}
	}
	return lineage.Made, nil
}

// addCost gives the whole session's, and what a list of the scope's period showed for it.
func (s *sessionView) addCost(p *sessionPage) error {
	everything, err := scope.Filter{Zone: s.Zone}.Resolve(s.tx)
	if err != nil {
		return err
	}
	whole := everything.Only([]int64{p.Session.Row})
	p.Cost, err = cost.Calculate(s.tx, whole, s.prices, cost.Model)
	if err != nil || !s.IsPeriodBounded() {
		return err
	}
	part, err := cost.Calculate(s.tx, whole.During(s.filter.Period), s.prices, cost.Model)
	if err == nil && part.Total.Responses < p.Cost.Total.Responses {
		p.InPeriod = &part.Total
	}
	return err
}
