package cli

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"lore/internal/answer/cost"
	"lore/internal/frontend/present"
	"lore/internal/frontend/statusline"
	"lore/internal/frontend/terminal"
	"lore/internal/system/textfile"
)

func (a *app) statusLineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "statusline", Short: "Print Claude Code's status line: cost, context and limits",
		Long: `Read Claude Code's status-line JSON on standard input, and print the cost of the session, the day and the
five-hour block, and how much of the context and of a subscription's limits is used. lore setup offers to
make it the status line.`,
		Example: `  echo '{"model": {"display_name": "Opus"}, "cost": {"total_cost_usd": 1.25}}' | lore statusline`,
		Args:    noArguments,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			if a.demo {
				return usagef("--demo has no Claude Code to give a status line")
			}
			if terminal.IsTerminal(os.Stdin) {
				return cmd.Help()
			}
			a.runStatusLine()
			return nil
		}),
	}
}

func (a *app) runStatusLine() {
	debug.SetGCPercent(800) // it then ends before its first collection
	signal.Ignore(syscall.SIGPIPE)
	a.out.Colour = os.Getenv("NO_COLOR") == "" // the client shows colours, though it reads through a pipe
	statusline.Run(textfile.NewReader(os.Stdin), os.Getenv, a.now, func(s statusline.Status) {
		_ = emitBare(a, s, func() { a.out.Line(statusLine(s)...) }) // a client that has stopped reading wants no error
		_ = a.out.Flush()
	})
}

// statusLine words a status. What matters most is first, since the client cuts a long line.
func statusLine(s statusline.Status) (line []terminal.Span) {
	add := func(style terminal.Style, text string) {
		if len(line) > 0 {
			line = append(line, plain(separator))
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

func dollarsSoFar(s statusline.Status, sum cost.Sum) string {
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
