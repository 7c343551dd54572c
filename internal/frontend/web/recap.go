package web

import (
	"strconv"

	"lore/internal/answer/recap"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/index/scope"
	"lore/internal/service"
)

type recapPage struct {
	*recap.Recap
	Choices  []choice
	OnlyOpen bool
	More     string
}

func (v *visit) recap() error {
	const most = 500
	limit := max(1, v.number("limit", int(service.UsualWork), most))
	p := &recapPage{OnlyOpen: v.Params.Get("show") == "open"}
	report, usualPeriod := service.Recap(), "Since the last working day"
	if p.OnlyOpen {
		report, usualPeriod = service.OpenWork(), "Lately"
	}
	choices, err := v.historyChoices(usualPeriod)
	if err != nil {
		return err
	}
	choices = append(choices, v.choice("show", "Show", "All work", option{"open", "Only open work"}))
	p.Choices = choices
	p.Recap, err = report.From(v.snapshot, top.Limit(limit))
	if err != nil {
		return err
	}
	if p.LeftOut > 0 && limit < most {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	v.Page = p
	return nil
}

// These are for the template.

func (*recapPage) Facts(w *recap.Work) []string              { return present.WorkFacts(w) }
func (*recapPage) Results(w *recap.Work) []recap.Result      { return present.Results(w) }
func (*recapPage) OtherCommits(w *recap.Work) []recap.Commit { return present.OtherCommits(w) }
func (*recapPage) Name(p recap.PullRequest) string           { return present.PullRequestName(p) }
func (*recapPage) Hash(hash string) string                   { return present.ShortHash(hash) }

// LastInstant is the last of the period, whose own end is excluded.
func (p *recapPage) LastInstant() scope.Instant { return max(0, p.Scope.To-1) }
