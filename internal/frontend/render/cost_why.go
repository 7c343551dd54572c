package render

import (
	"cmp"
	"fmt"
	"slices"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/text/shell"
)

// A causeView shows the lists of [cost.Causes].
type causeView struct {
	*Writer
	*cost.Causes
}

// CostCauses writes what cost the most.
func (w *Writer) CostCauses(c *cost.Causes) {
	if c.Total.Responses == 0 {
		w.sayNothingFound(noUsage)
		return
	}
	v, kinds := causeView{w, c}, c.ByKind
	w.heading("Why it cost that much", c.Scope)
	w.out.Wrap("", bold(present.Dollars(c.Total)), plain(" for "+terminal.Count(c.Total.Responses, "response")+when(c.Total.Priced() != nil,
		fmt.Sprintf(": cache reads %s, cache writes %s, output %s, input %s",
			terminal.USD(kinds.CacheRead), terminal.USD(kinds.CacheWrite), terminal.USD(kinds.Output), terminal.USD(kinds.Input)))))
	v.prompts()
	v.subagents()
	v.growth()
	v.rewrites()
	w.out.Line()
	w.sayUnpriced(c.Unpriced)
	w.sayApproximate(c.Total)
	w.out.Wrap("", dim("The lists overlap. Estimated at API list prices of "+c.PricesAsOf+". To read around a message:"))
	first := c.Prompts.Items[0]
	if first.MessageID == "" {
		w.out.Line(dim("  " + w.program() + " session show " + shell.Quote(first.ShortID)))
	} else {
		w.sayWhere(first.ShortID, first.MessageID)
	}
}

func (v causeView) prompts() {
	showList(v.Writer, listing{"Costliest prompts, each with all that it set off", "prompt", v.columns("Prompt", right("Responses"), spare("Subagents"))}, v.Prompts,
		func(p *cost.Prompt) []terminal.Span {
			return v.row(present.Dollars(p.Sum), &p.Spot, cmp.Or(p.Text, "(before any stored prompt)"),
				number(p.Responses), plain(when(p.SubagentUSD > 0, terminal.USD(p.SubagentUSD))))
		})
}

func (v causeView) subagents() {
	c := v.Subagents
	showList(v.Writer, listing{v.title("Subagents", c.USD, c.Share, ""), "subagent", v.columns("Task", right("Responses"))}, c.List,
		func(s *cost.Subagent) []terminal.Span {
			return v.row(present.Dollars(s.Sum), &s.Spot, when(s.Type != "", s.Type+": ")+s.Text, number(s.Responses))
		})
}

func (v causeView) growth() {
	c := v.ContextGrowth
	showList(v.Writer, listing{v.title("Context growth", c.USD, c.Share, "to read again what conversations had gained"), "session",
		v.columns("Jumped after", spare("From"), right("Peak"), right("Jump"))}, c.List,
		func(g *cost.Growth) []terminal.Span {
			return v.row(usdOrUnpriced(g.USD, v.Total), &g.Spot, spotText(&g.Spot),
				plain(terminal.Compact(g.FirstTokens)), plain(terminal.Compact(g.PeakTokens)), plain("+"+terminal.Compact(g.JumpTokens)))
		})
}

func (v causeView) rewrites() {
	c := v.CacheRewrites
	showList(v.Writer, listing{v.title("Cache rewritten after a pause", c.USD, c.Share, "more than a warm cache would have cost"), "pause",
		v.columns("Resumed with", right("Pause"), right("Tokens"))}, c.List,
		func(r *cost.Rewrite) []terminal.Span {
			return v.row(usdOrUnpriced(r.USD, v.Total), &r.Spot, spotText(&r.Spot), plain(duration(r.PauseSeconds)), plain(terminal.Compact(r.Tokens)))
		})
}

func usdOrUnpriced(usd float64, total cost.Sum) string {
	if usd == 0 && total.UnpricedResponses > 0 {
		return "-"
	}
	return terminal.USD(usd)
}

func spotText(s *cost.Spot) string { return when(s.Tool != "", s.Tool+": ") + s.Text }

func (causeView) title(name string, usd, share float64, what string) string {
	return name + when(usd > 0, fmt.Sprintf(": %s (%s)%s", terminal.USD(usd), terminal.Percent(share), when(what != "", " "+what)))
}

func (causeView) columns(text string, figures ...terminal.Column) []terminal.Column {
	return slices.Concat([]terminal.Column{right("Cost")}, figures,
		[]terminal.Column{{Title: "When", Spare: true}, {Title: "Project", Spare: true}, left("Session"), left("Message"), elastic(text)})
}

// row leaves out the session and project where all rows have the same.
func (v causeView) row(dollars string, at *cost.Spot, text string, figures ...terminal.Span) []terminal.Span {
	return slices.Concat(cells(plain(dollars)), figures, cells(dim(present.DateTime(at.Timestamp, v.Scope.Zone)),
		accent(when(v.Scope.Session+v.Scope.Project == "", terminal.Truncate(v.label(at.ProjectPath), 24))), plain(when(v.Scope.Session == "", at.ShortID)),
		plain(present.ShortMessageID(at.MessageID)), plain(terminal.Truncate(text, 70))))
}
