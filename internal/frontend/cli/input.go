package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/system/textfile"
)

func oneArgument(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("%s takes one argument, %s", cmd.CommandPath(), name)
		}
		return nil
	}
}

// takesAnyText is for a command whose arguments may look like flags.
func takesAnyText(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if message := err.Error(); strings.HasPrefix(message, "unknown") || strings.HasPrefix(message, "bad flag syntax") {
			return fmt.Errorf("%w; if that is part of the text, put -- before the text", err)
		}
		return explainFlagError(cmd, err)
	})
}

// orStandardInput returns text or, if that is "-", what is on standard input.
func orStandardInput(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	return textfile.ReadFrom(os.Stdin, "standard input")
}

// confirm asks before something is lost. Without a terminal to ask on, only --yes will do.
func (a *app) confirm(question, refusal string) error {
	if a.yes {
		return nil
	}
	if !a.canAsk() {
		return errors.New(refusal)
	}
	return a.ask(question)
}

// ask returns an error unless the answer is yes.
func (a *app) ask(question string) error {
	fmt.Fprint(a.errs, terminal.Safe(question)+" [y/N] ")
	if err := a.errs.Flush(); err != nil {
		return err
	}
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
	if !strings.HasSuffix(answer, "\n") || !a.canAsk() {
		a.errs.Line()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

func (a *app) canAsk() bool { return terminal.IsTerminal(os.Stdin) && terminal.IsTerminal(os.Stderr) }
