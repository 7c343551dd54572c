// Package cli is lore's command line. Each command parses its flags, asks the service and
// writes the result, an answer's text by package render. It also starts the other front ends.
//
// Results go to stdout. Progress, warnings and errors go to stderr, and start with
// "lore:". An error names its cause and, where there is one, what to do next.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/service"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// A failure is an error of a command that was used correctly.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// A usageError is one that a command finds in its own arguments.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	honourTZ()
	if isCalledForHook() {
		runHook(os.Args[2:])
		return 0
	}
	a := newApp()
	if isCalledFor("statusline") {
		a.runStatusLine()
		return 0
	}
	root := a.rootCommand()
	root.SetOut(a.out)
	root.SetErr(a.errs)
	a.addHelp(root)
	cmd, err := root.ExecuteC()
	closeErr := a.close()
	if err == nil && closeErr != nil {
		err = failure{closeErr}
	}
	if err == nil {
		return 0
	}
	message := service.Explain(err, a.word)
	if _, isTomes := errors.AsType[tomeError](err); isTomes {
		fmt.Fprintln(os.Stderr, "Error:", terminal.Safe(message))
		return exitFailure
	}
	a.warning(strings.TrimSpace(message))
	if _, failed := errors.AsType[failure](err); failed {
		return exitFailure
	}
	a.warn("see %s --help", cmd.CommandPath())
	return exitUsage
}

// isCalledFor reports whether an agent waits for a command, and so would for the others to be set up.
func isCalledFor(command string) bool {
	return len(os.Args) == 2 && os.Args[1] == command && !terminal.IsTerminal(os.Stdin)
}

// action adapts a command's function. Any error that cobra itself returns, any
// [usageError] and any [service.UsageError] is bad usage; the rest are failures.
func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		_, isOwnUsage := errors.AsType[usageError](err)
		_, isBadRequest := errors.AsType[service.UsageError](err)
		if err == nil || isOwnUsage || isBadRequest {
			return err
		}
		return failure{err}
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := a.dashboardCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "write the result as JSON")
	root.PersistentFlags().BoolVar(&a.service.Demo, "demo", false, "use a made-up history in a throw-away store")
	root.PersistentFlags().BoolVar(&a.yes, "yes", false, "answer yes to any confirmation")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("History", a.searchCommand(), a.sessionCommand(), a.projectCommand(), a.fixesCommand(), a.howCommand(), a.deadEndsCommand(), a.rulesCommand(), a.blameCommand(), a.fileCommand(), a.graphCommand(), a.webCommand())
	group("Reports", a.recapCommand(), a.costCommand(), a.pricesCommand(), a.reportCommand(), a.compareCommand(), a.hotspotsCommand(), a.loopsCommand(), a.healthCommand())
	group("Written memory", a.rememberCommand(), a.initCommand())
	group("Vault", a.vaultCommands()...)
	group("Tomes", a.tomeCommands()...)
	root.AddCommand(a.gitCallbacks()...)
	group("Data", a.indexCommand(), a.embedCommand(), a.statusCommand(), a.exportCommand(), a.importCommand(), a.hubCommand(), a.forgetCommand(), a.sqlCommand())
	group("Agents", slices.Concat(a.setupCommands(), a.hookCommands(), a.mcpCommands(), []*cobra.Command{a.statusLineCommand(), a.serveCommand(), a.doctorCommand()})...)
	return root
}

// noSubcommand rejects an argument to a command that takes only subcommands.
func noSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if args[0] == "version" {
		return errors.New(`unknown command "version"; did you mean lore --version?`)
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s %s?", args[0], cmd.CommandPath(), near[0])
	}
	return fmt.Errorf("unknown command %q%s", args[0], when(!cmd.HasParent(), "; to look for it, use lore search"))
}

// needsSubcommand runs a command that does nothing by itself.
func needsSubcommand(cmd *cobra.Command, _ []string) error {
	return usagef("%s needs a command; choose from %s", cmd.CommandPath(), strings.Join(collect(cmd.Commands(), (*cobra.Command).Name), ", "))
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, but was given %q", cmd.CommandPath(), args[0])
	}
	return nil
}
