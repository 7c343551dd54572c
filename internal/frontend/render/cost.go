package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

const noUsage = "No usage is recorded for that."

// Cost writes a report's rows or, if it was explained, its steps.
func (w *Writer) Cost(r *cost.Report) {
	in := w.about.Scope
	if len(r.Rows) == 0 {
		w.sayNothingFound(noUsage)
		if r.Standing != nil && len(r.ActiveBlocks)+len(r.RateLimits) > 0 {
			w.showStanding(r.Standing, in)
		}
		w.sayUnknownUsage(r)
		w.sayItIsOwn()
		return
	}
	if len(in.Made) > 0 {
		w.heading("Cost", in.Describe())
		w.out.Line()
	}
	if len(r.Steps) > 0 {
		w.showSteps(r)
	} else {
		w.showCostRows(r, in.Zone)
	}
	if r.Standing != nil {
		w.showStanding(r.Standing, in)
	} else {
		w.out.Line()
	}
	w.showCostNotes(r)
}

func tokenColumns() []terminal.Column {
	return []terminal.Column{
		{Title: "Input", Right: true, Spare: true}, {Title: "Output", Right: true},
		{Title: "Cache write", Right: true, Spare: true}, {Title: "Cache read", Right: true, Spare: true},
	}
}

func tokenCells(t cost.Tokens, style terminal.Style, format func(int64) string) (cells []terminal.Span) {
	for _, n := range []int64{t.Input, t.Output, t.CacheWrite, t.CacheRead} {
		cells = append(cells, terminal.S(style, format(n)))
	}
	return cells
}

func (w *Writer) showCostRows(r *cost.Report, zone *time.Location) {
	line := func(key, owner, title string, sum cost.Sum, style terminal.Style) []terminal.Span {
		return slices.Concat(cells(terminal.S(style, key), accent(owner)), tokenCells(sum.Tokens, style, terminal.Compact),
			cells(terminal.S(style, terminal.Percent(sum.CacheHitRate)), terminal.S(style, present.Dollars(sum)), dim(terminal.Truncate(title, 70))))
	}
	var rows [][]terminal.Span
	for _, row := range r.Rows {
		key, owner, title := row.Key, row.Agent, ""
		switch r.By {
		case cost.Project:
			key = w.label(row.ProjectPath)
		case cost.Branch:
			key, owner = cmp.Or(row.Branch, "(no branch)"), w.label(row.ProjectPath)
		case cost.Machine:
			owner = row.Person
		case cost.Block:
			key, title = blockCells(row, r.Standing, zone)
		case cost.Session:
			key, owner, title = row.ShortID, row.Person, w.label(row.ProjectPath)+": "+present.Title(row.Title)
		}
		if row.Responses == 0 {
			rows = append(rows, []terminal.Span{plain(key), {}, dim("-"), dim("-"), dim("-"), dim("-"), dim("-"), plain("unknown"), {}})
		} else {
			rows = append(rows, line(key, owner, title, row.Sum, terminal.Plain))
		}
	}
	heading, owner := strings.ToUpper(string(r.By[:1]))+string(r.By[1:])+when(r.By == cost.Week, " of"), left("Agent")
	switch r.By {
	case cost.Branch:
		owner = elastic("Project")
	case cost.Machine, cost.Session:
		owner = left("Person")
	}
	w.out.Table(
		slices.Concat([]terminal.Column{{Title: heading, Elastic: r.By == cost.Project || r.By == cost.Branch}, owner}, tokenColumns(),
			[]terminal.Column{right("Cache hit"), right("Cost"), elastic(when(r.By == cost.Session, "Title"))}),
		append(rows, line("Total", "", "", r.Total, terminal.Bold)))
}

func (w *Writer) showSteps(r *cost.Report) {
	var rows [][]terminal.Span
	for i, step := range r.Steps {
		format, usd := terminal.Int[int64], terminal.USD(step.USD)
		if i > 0 {
			format = func(n int64) string { return when(n != 0, terminal.Int(n)) }
			usd = when(step.USD > 0, "+") + usd
		}
		style := terminal.Plain
		if step.Count == 0 {
			style, usd = terminal.Dim, "-"
		}
		rows = append(rows, slices.Concat([]terminal.Span{terminal.S(style, step.Description), terminal.S(style, terminal.Int(step.Count))},
			tokenCells(step.Tokens, style, format), []terminal.Span{terminal.S(style, when(r.Total.Priced() != nil, usd))}))
	}
	rows = append(rows, slices.Concat([]terminal.Span{bold("Total"), bold(terminal.Int(r.Total.Responses))},
		tokenCells(r.Total.Tokens, terminal.Bold, terminal.Int[int64]), []terminal.Span{bold(present.Dollars(r.Total))}))
	w.out.Table(slices.Concat([]terminal.Column{{Title: "Rule", Elastic: true}, {Title: "Count", Right: true}}, tokenColumns(),
		[]terminal.Column{{Title: "Cost", Right: true}}), rows)
}

func (w *Writer) showCostNotes(r *cost.Report) {
	w.sayUnpriced(r.Unpriced)
	w.sayUnknownUsage(r)
	w.sayApproximate(r.Total)
	w.sayItIsOwn()
	w.out.Wrap("", dim("Estimated at API list prices of "+r.PricesAsOf+". A lower bound: transcripts omit some side calls and final counts."))
}

func (w *Writer) sayItIsOwn() {
	if in := w.about.Scope; in.LeavesOutPeople && in.Filter.Person == scope.Me {
		w.out.Wrap("", dim("This counts only your own, on all your machines. lore cost --by person has everyone's."))
	}
}

func (w *Writer) sayUnknownUsage(r *cost.Report) {
	if agents := slices.Sorted(maps.Keys(r.UnknownUsage)); len(agents) > 0 {
		counts := collect(agents, func(agent string) string { return terminal.Count(r.UnknownUsage[agent], agent+" session") })
		w.out.Wrap("", terminal.S(terminal.Warning, "Unknown: "), plain(strings.Join(counts, ", ")+" recorded no usage, so the total leaves that out."))
	}
}

// qualifyCost says what the dollars above leave out, or may overstate.
func (w *Writer) qualifyCost(sum cost.Sum, unpriced []cost.Unpriced) {
	if len(unpriced) > 0 || sum.ApproximateResponses > 0 {
		w.out.Line()
	}
	w.sayUnpriced(unpriced)
	w.sayApproximate(sum)
}

func (w *Writer) sayApproximate(sum cost.Sum) {
	if sum.ApproximateResponses > 0 {
		w.out.Wrap("", terminal.S(terminal.Warning, "Approximate: "), plain("figures marked ~ include "+terminal.Count(sum.ApproximateResponses, "record")+
			" that could not be counted by request, such as a whole session's totals."))
	}
}

// sayUnpriced says what the dollars above leave out, and how to mend that.
func (w *Writer) sayUnpriced(models []cost.Unpriced) {
	w.ListUnpriced("Unpriced: ", models)
	if len(models) > 0 {
		w.out.Wrap("", dim(present.HowToPrice(w.about.Config.File())))
	}
}

// ListUnpriced gives each model a line that starts with a label.
func (w *Writer) ListUnpriced(label string, models []cost.Unpriced) {
	for _, m := range models {
		w.out.Wrap("", terminal.S(terminal.Warning, label), plain(present.Unpriced(m)))
	}
}
