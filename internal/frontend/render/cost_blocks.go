package render

import (
	"fmt"
	"slices"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
)

func clock(at scope.Instant, zone *time.Location) string { return at.In(zone).Format("15:04") }

func blockCells(row *cost.Row, s *cost.Standing, zone *time.Location) (span, note string) {
	isActive := slices.ContainsFunc(s.ActiveBlocks, func(b cost.ActiveBlock) bool { return b.Agent == row.Agent && b.StartedAt == row.StartedAt })
	return present.DateTime(row.StartedAt, zone) + when(row.StartedAt != 0, " to "+clock(row.ResetsAt, zone)), when(isActive, "active")
}

func (w *Writer) showStanding(s *cost.Standing, in *scope.Scope) {
	w.out.Line()
	if len(s.ActiveBlocks) == 0 && in.HasTime(w.about.Now.UnixMilli()) {
		w.out.Wrap("", plain("No block is active; the next response starts one."))
	}
	for _, b := range s.ActiveBlocks {
		w.showActiveBlock(b, in.Zone)
	}
	if len(s.RateLimits) > 0 {
		w.out.Line()
		w.out.Line(bold("Limits, as the agent last recorded them"))
		w.showRateLimits(s.RateLimits, in.Zone)
	}
	w.out.Line()
	w.out.Wrap("", dim("Blocks are estimates: five hours from the whole hour of an agent's first response, going by the history that lore has."+
		when(!in.IsEverything(), " Filters narrow what the rows count, but not when a block starts, nor an active block's figures.")))
}

func (w *Writer) showActiveBlock(b cost.ActiveBlock, zone *time.Location) {
	dollars := func(usd *float64, unit string) string {
		if usd == nil {
			return ""
		}
		return terminal.USD(*usd) + when(b.UnpricedResponses > 0, "+") + unit
	}
	w.out.Wrap("", bold("Active "+b.Agent+" block"), plain(fmt.Sprintf(": resets at about %s, in %s", clock(b.ResetsAt, zone), present.TimeLeft(b.SecondsLeft))))
	peak := ""
	if b.PeakUSD > 0 && b.Cost != nil {
		peak = fmt.Sprintf("%.0f%% of your costliest earlier block (%s)", 100*b.USD/b.PeakUSD, terminal.USD(b.PeakUSD))
	}
	w.out.Hang(dim("  So far     "), plain(joined(present.Dollars(b.Sum), terminal.Compact(b.All())+" tokens", peak)))
	w.out.Hang(dim("  Burn rate  "), plain(joined(dollars(b.USDPerHour, " an hour"), terminal.Compact(b.TokensPerMinute)+" tokens a minute")))
	w.out.Hang(dim("  Projected  "), plain(joined(dollars(b.ProjectedUSD, ""), terminal.Compact(b.ProjectedTokens)+" tokens by the reset")))
}

func (w *Writer) showRateLimits(limits []cost.RateLimit, zone *time.Location) {
	var rows [][]terminal.Span
	for _, l := range limits {
		style, resets := terminal.Plain, "unknown"
		if l.ResetsAt != 0 {
			resets = present.DateTime(l.ResetsAt, zone) + when(!l.HasReset, ", in "+present.TimeLeft(int(l.ResetsAt.In(zone).Sub(w.about.Now).Seconds())))
		}
		if l.HasReset {
			style, resets = terminal.Dim, resets+", has reset since"
		}
		rows = append(rows, cells(plain(l.Agent), plain(present.LimitWindow(l.Minutes)+when(l.Name != l.Agent, " ("+l.Name+")")), plain(l.Plan),
			terminal.S(style, fmt.Sprintf("%.0f%%", l.UsedPercent)), dim(present.DateTime(l.RecordedAt, zone)), terminal.S(style, resets)))
	}
	w.out.Table([]terminal.Column{left("Agent"), elastic("Limit"), left("Plan"), right("Used"), left("As of"), elastic("Resets")}, rows)
}
