package statusline

import (
	"fmt"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
)

// Line words a status. What matters most is first, since the client cuts a long line.
func (s Status) Line() (line []terminal.Span) {
	add := func(style terminal.Style, text string) {
		if len(line) > 0 {
			line = append(line, terminal.S(terminal.Plain, present.Separator))
		}
		line = append(line, terminal.S(style, text))
	}
	if s.Model != "" {
		add(terminal.Plain, terminal.Truncate(s.Model, 40))
	}
	if s.SessionUSD != nil {
		add(terminal.Plain, terminal.USD(*s.SessionUSD)+" session")
	}
	if s.Today != nil {
		add(terminal.Plain, dollarsSoFar(s, s.Today.Sum)+" today")
	}
	switch c := s.Context; {
	case c == nil:
	case c.UsedPercent == nil:
		add(terminal.Plain, terminal.Compact(c.Tokens)+" context")
	default:
		add(alarm(*c.UsedPercent), fmt.Sprintf("%.0f%% context", *c.UsedPercent))
	}
	if b := s.Block; b != nil {
		about, rate := "~", ""
		if s.FiveHour != nil && s.FiveHour.ResetsAt == b.ResetsAt {
			about = ""
		}
		if b.USDPerHour != nil && b.Responses > 0 {
			rate = ", " + terminal.USD(*b.USDPerHour) + "/h"
		}
		add(terminal.Plain, fmt.Sprintf("%s block (%s%s left%s)", dollarsSoFar(s, b.Sum), about, present.TimeLeft(b.SecondsLeft), rate))
	}
	if l := s.FiveHour; l != nil {
		add(alarm(l.UsedPercent), fmt.Sprintf("%.0f%% of 5h", l.UsedPercent))
	}
	if l := s.SevenDay; l != nil {
		add(alarm(l.UsedPercent), fmt.Sprintf("%.0f%% of week", l.UsedPercent))
	}
	if s.Today != nil && s.Today.UnpricedResponses > 0 || s.Block != nil && s.Block.UnpricedResponses > 0 {
		add(terminal.Warning, "unpriced model: run lore prices update")
	}
	return line
}

func dollarsSoFar(s Status, sum cost.Sum) string {
	if s.Stale && sum.UnpricedResponses == 0 { // which has its + already
		return present.Dollars(sum) + "+"
	}
	return present.Dollars(sum)
}

func alarm(usedPercent float64) terminal.Style {
	switch {
	case usedPercent >= 90:
		return terminal.Bad
	case usedPercent >= 70:
		return terminal.Warning
	}
	return terminal.Plain
}
