package cli

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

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
			if a.service.Demo {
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
	statusline.Run(textfile.NewReader(os.Stdin), os.Getenv, a.call.Now(), func(s statusline.Status) {
		_ = emitBare(a, s, func() { a.out.Line(s.Line()...) }) // a client that has stopped reading wants no error
		_ = a.out.Flush()
	})
}
