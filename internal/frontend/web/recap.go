package web

import (
	"cmp"
	"strings"

	"lore/internal/answer/recap"
	"lore/internal/answer/report"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/service"
)

type recapPage struct {
	*recap.Recap
	Choices  []choice
	OnlyOpen bool
	IsShort  bool // it leaves out the lists of commits
	More     string
}

func (v *visit) recap() (err error) {
	limit := v.limit(int(service.UsualWork))
	p := &recapPage{OnlyOpen: v.Params.Get("show") == "open"}
	p.Choices = []choice{v.choice("show", "Show", "All work", option{"open", "Only open work"})}
	asked := service.Recap()
	v.usualPeriod = "Since the last working day"
	if p.OnlyOpen {
		asked, v.usualPeriod = service.OpenWork(), "Lately"
	}
	p.Recap, err = asked.From(v.snapshot, limit)
	if err != nil {
		return err
	}
	if !v.hasPeriod() {
		v.assumed.Set("since", v.dayOrNone(p.Scope.From))
	}
	v.Page, p.More = p, v.more(limit, p.LeftOut)
	return nil
}

func (v *visit) latestWork() (*recapPage, error) {
	const shown = 3
	r, err := v.snapshot.LatestWork(shown)
	return &recapPage{Recap: r, IsShort: true}, err
}

// WorkFacts are [present.WorkFacts], of which the figures lead to the sessions behind them.
func (v *visit) WorkFacts(p *recapPage, w *recap.Work) (facts []option) {
	pairs := []string{"only", strings.Join(w.Sessions, " "), "by", string(report.ByCost)}
	if !v.hasPeriod() || p.IsShort { // the recap has a start of its own
		pairs = append(pairs, "since", cmp.Or(v.dayOrNone(p.Scope.From), "all"))
	}
	for _, text := range present.WorkFacts(w) {
		fact := option{Label: text}
		if text == present.Dollars(w.Usage) || text == terminal.Count(len(w.Sessions), "session") {
			fact.Value = v.Within("/sessions", pairs...)
		}
		facts = append(facts, fact)
	}
	return facts
}

func (v *visit) dayOrNone(at scope.Instant) string {
	if at == 0 {
		return ""
	}
	return v.Day(at)
}

// These are for the template.

func (*recapPage) Results(w *recap.Work) []recap.Result      { return present.Results(w) }
func (*recapPage) OtherCommits(w *recap.Work) []recap.Commit { return present.OtherCommits(w) }
func (*recapPage) Name(p recap.PullRequest) string           { return present.PullRequestName(p) }
func (*recapPage) Hash(hash string) string                   { return present.ShortHash(hash) }

// Period names what the recap covers.
func (p *recapPage) Period() string {
	var period scope.Period
	if p.Scope.From != 0 {
		period.From = p.Scope.From.In(p.Scope.Zone)
	}
	if p.Scope.To != 0 {
		period.To = p.Scope.To.In(p.Scope.Zone)
	}
	return nameOf(period)
}
