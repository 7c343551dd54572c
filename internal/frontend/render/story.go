package render

import (
	"fmt"
	"strings"

	"lore/internal/answer/cost"
	"lore/internal/answer/report"
	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/system/price"
)

// Story writes the overview of a project or period.
func (w *Writer) Story(o *report.Overview) {
	t, zone := o.Total, o.Scope.Zone
	w.heading("Report", o.Scope)
	w.out.Line()
	if t.Sessions == 0 && t.Calls == 0 && t.Responses == 0 {
		w.out.Line(plain("Nothing happened in that scope."))
		return
	}
	fact := func(label string, parts ...string) {
		if text := joined(parts...); text != "" {
			w.out.Hang(dim(fmt.Sprintf("%-11s", label)), plain(text))
		}
	}
	fact("Active", date(t.First, zone)+" to "+date(t.Last, zone), duration(t.ActiveSeconds))
	fact("Sessions", terminal.Int(t.Sessions)+" in "+terminal.Count(t.Projects, "project"), terminal.Int(t.Burned)+" burned", terminal.Int(t.Compacted)+" compacted")
	fact("Work", terminal.Count(t.Prompts, "prompt"), terminal.Count(t.Calls, "tool call"), terminal.Count(t.Edits, "edit"),
		terminal.Count(t.Errors, "error"), terminal.Count(t.Commits, "commit")+when(t.CommitsByHand > 0, " ("+terminal.Int(t.CommitsByHand)+" by hand)"))
	fact("Landed", present.Landing(t.Landed))
	var plans []string
	for _, p := range o.Plans {
		plans = append(plans, fmt.Sprintf("%.1f× $%d", p.Multiple, p.USD))
	}
	fact("API value", present.Dollars(t.Sum))
	if o.MonthlyUSD != nil {
		fact("A month", terminal.USD(*o.MonthlyUSD), "against the plans: "+strings.Join(plans, ", "))
	}
	if o.CacheRating != "" {
		fact("Cache", terminal.Percent(t.CacheHitRate)+" hit ("+o.CacheRating+")", when(t.Cost != nil, "saved "+terminal.USD(t.CacheSavings)))
	}
	for i, folder := range o.Folders.Items {
		fact(when(i == 0, "Folders"), folder)
	}
	w.sayLeftOut(o.Folders.LeftOut, "folder")
	showList(w, listing{"By month", "month", []terminal.Column{left("Month"), right("Output"), right("Cache hit"), right("Value"), elastic("Top model")}}, o.Months,
		func(m *report.Month) []terminal.Span {
			return cells(plain(m.Month), plain(terminal.Compact(m.Output)), plain(terminal.Percent(m.CacheHitRate)), plain(present.Dollars(m.Sum)), plain(price.DisplayName(m.TopModel)))
		})
	w.showTools("Top tools", o.Tools)
	w.showErrors("Top errors", o.Errors, o.Scope)
	showList(w, listing{"Busiest days", "day", []terminal.Column{left("Day"), right("Messages"), right("Sessions")}}, o.Days,
		func(d *report.Day) []terminal.Span {
			return cells(plain(d.Day), number(d.Messages), number(d.Sessions))
		})
	w.qualifyCost(t.Sum, t.Unpriced)
}

// Tools writes a row for each tool.
func (w *Writer) Tools(r *report.Breakdown[*report.Tool]) {
	w.heading("Tools", r.Scope)
	w.showTools("", r.List())
}

func (w *Writer) showTools(title string, list top.List[*report.Tool]) {
	showList(w, listing{title, "tool", []terminal.Column{elastic("Tool"), right("Calls"), right("Sessions"), right("Per session"), right("Failed")}}, list,
		func(t *report.Tool) []terminal.Span {
			return cells(plain(t.Tool), number(t.Count), number(t.Sessions), plain(fmt.Sprintf("%.1f", t.PerSession)), number(t.Failed))
		})
}

// Chains writes a row for each pair of tools.
func (w *Writer) Chains(r *report.Breakdown[*report.Chain]) {
	w.heading("Tool chains", r.Scope)
	showList(w, listing{"", "chain", []terminal.Column{elastic("First"), elastic("Then"), right("Times"), right("Sessions")}}, r.List(),
		func(c *report.Chain) []terminal.Span {
			return cells(plain(c.First), plain(c.Then), number(c.Count), number(c.Sessions))
		})
}

func cacheSavings(sum cost.Sum) string {
	if sum.Priced() == nil {
		return "-"
	}
	return terminal.USD(sum.CacheSavings)
}

// Models writes a row for each model.
func (w *Writer) Models(r *report.Breakdown[*report.Model]) {
	w.heading("Models", r.Scope)
	var all cost.Sum
	columns := []terminal.Column{
		elastic("Model"), right("Sessions"), right("Output"), spare("Mean output"), spare("Mean active"), right("Cache hit"), right("Saved"), right("Value"),
	}
	showList(w, listing{"", "model", columns}, r.List(), func(m *report.Model) []terminal.Span {
		all.Merge(m.Sum)
		return cells(plain(m.Model), number(m.Sessions), plain(terminal.Compact(m.Output)), plain(terminal.Compact(m.MeanOutput)),
			plain(duration(m.ActiveSeconds)), plain(terminal.Percent(m.CacheHitRate)), plain(cacheSavings(m.Sum)), plain(present.Dollars(m.Sum)))
	})
	if all.USD > 0 {
		split := all.ByKind()
		w.out.Line()
		w.out.Wrap("", dim("Of that value: "+joined("input "+terminal.USD(split.Input), "output "+terminal.USD(split.Output),
			"cache writes "+terminal.USD(split.CacheWrite), "cache reads "+terminal.USD(split.CacheRead))+". Saved is what the reads would have cost more as input."))
	}
	w.qualifyCost(all, r.Unpriced)
}

// Projects writes a row for each project.
func (w *Writer) Projects(r *report.Breakdown[*report.Project]) {
	w.heading("Projects", r.Scope)
	var all cost.Sum
	columns := []terminal.Column{elastic("Project"), right("Sessions"), right("Value"), right("Share"), spare("Cache hit"), left("Last active"), elastic("Top model")}
	showList(w, listing{"", "project", columns}, r.List(), func(p *report.Project) []terminal.Span {
		all.Merge(p.Sum)
		return cells(accent(w.label(p.ProjectPath)), number(p.Sessions), plain(present.Dollars(p.Sum)), plain(when(p.Cost != nil, terminal.Percent(p.Share))),
			plain(terminal.Percent(p.CacheHitRate)), dim(when(p.Sessions > 0, date(p.LastActive, r.Scope.Zone))), plain(price.DisplayName(p.TopModel)))
	})
	w.qualifyCost(all, r.Unpriced)
}
