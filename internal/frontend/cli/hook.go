package cli

import (
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lore/internal/frontend/hook"
	"lore/internal/frontend/recall"
	"lore/internal/frontend/terminal"
	"lore/internal/system/logfile"
	"lore/internal/written/vault"
)

func (a *app) hookCommands() []*cobra.Command {
	return []*cobra.Command{a.recallCommand(), a.logsCommand(), a.emptyQueueCommand(), hookCommand()}
}

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "hook", Short: "Handle the event of an agent's hook, given on standard input", Example: "  lore hook < event.json\n  lore hook --agent codex < event.json",
		DisableFlagParsing: true, // bad usage exits with 2, which would block the agent
		Run: func(cmd *cobra.Command, args []string) {
			if terminal.IsTerminal(os.Stdin) || slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				_ = cmd.Help()
				return
			}
			runHook(args)
		},
	}
	cmd.Flags().String(agentFlag, "", "the `agent` whose payload and reply these are, if not Claude Code")
	return cmd
}

const agentFlag = "agent"

// isCalledForHook is [isCalledFor] for a hook, which may name its agent.
func isCalledForHook() bool {
	isNamed := len(os.Args) == 4 && os.Args[1] == "hook" && os.Args[2] == "--"+agentFlag
	return isNamed && !terminal.IsTerminal(os.Stdin) || isCalledFor("hook")
}

// runHook passes over any other flag, since a hook must not fail.
func runHook(args []string) {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	agent := flags.String(agentFlag, "", "")
	_ = flags.Parse(args)

	debug.SetGCPercent(800) // nearly every hook then ends before its first collection
	signal.Ignore(syscall.SIGPIPE)
	hook.Run(*agent, os.Stdin, os.Stdout, os.Getenv)
}

// emptyQueueCommand is started by a hook. Nobody reads its output, so it logs.
func (a *app) emptyQueueCommand() *cobra.Command {
	log := func(level, message string) { logfile.Add(a.call.Config().StateDir, level, "vault", message) }
	emptyQueue := func() error {
		v, err := a.vaultAt("")
		if err != nil {
			return err
		}
		v.Warn = func(message string) { log("warning", message) }
		return v.EmptyQueue()
	}
	return &cobra.Command{Use: vault.QueueCommand, Hidden: true, Args: noArguments, RunE: action(func(*cobra.Command, []string) error {
		err := emptyQueue()
		if err != nil {
			log("error", err.Error())
		}
		return err
	})}
}

type briefed struct {
	Briefing string `json:"briefing"`
}

func (a *app) recallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "recall", Short: "Show the briefing that a session gets here", Example: "  lore recall --full", Args: noArguments}
	full, session := cmd.Flags().Bool("full", false, "show what does not fit the briefing too"), a.addSessionFlags(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.call.CatchUp(cmd.Context()); err != nil {
			return err
		}
		v, err := a.vaultAt("")
		if err != nil {
			return err
		}
		r := recall.Request{Config: a.call.Config(), Store: a.call.Reader(), Session: session(), Warn: func(err error) { a.warn("%v", err) }}
		if vault.Exists(v.Root, a.call.Config().VaultIsNamed) {
			r.Vault = v
		}
		if !*full {
			r.Budget = a.call.Config().BriefingChars
		}
		text := recall.Briefing(r).Text
		return emit(a, briefed{text}, func() {
			if text == "" {
				a.warn("there is nothing to recall here yet")
			} else {
				a.say("%s", text)
			}
		})
	})
	return cmd
}

type logged struct {
	Entries []logfile.Entry `json:"entries"`
}

func (a *app) logsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logs", Short: "Show what hooks, background work and the daemon have reported", Example: "  lore logs --limit 10", Args: noArguments}
	limit := cmd.Flags().Uint16("limit", 50, "show the last `N` entries, or all for 0")
	cmd.RunE = action(func(*cobra.Command, []string) error {
		if err := a.call.Locate(); err != nil {
			return err
		}
		entries, err := logfile.Read(a.call.Config().StateDir)
		if err != nil {
			return err
		}
		if *limit > 0 {
			entries = entries[max(0, len(entries)-int(*limit)):]
		}
		return emitBare(a, logged{entries}, func() {
			for _, e := range entries {
				a.say("%s %s %s: %s", e.Time.Local().Format(time.DateTime), e.Level, e.Source, e.Message)
			}
			if len(entries) == 0 {
				a.say("Nothing has been logged.")
			}
		})
	})
	return cmd
}
