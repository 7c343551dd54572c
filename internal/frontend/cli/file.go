package cli

import (
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"

	"github.com/spf13/cobra"
)

func (a *app) fileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "file",
		Short:   "Get back a file that an agent wrote or overwrote",
		Example: "  lore file versions src/cart.go",
		Args:    noSubcommand,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(a.fileVersionsCommand(), a.fileShowCommand(), a.fileRestoreCommand())
	return cmd
}

func (a *app) fileVersionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions PATH",
		Short: "List the versions of a file that transcripts hold",
		Long: `List the versions of a file, the newest first: what each call wrote or edited, and what it found there if
no earlier call left that. PATH is the file's path, or the end of it.`,
		Example: "  lore file versions src/cart.go --since 7d",
		Args:    oneArgument("a file's path or the end of it"),
	}
	takesAnyText(cmd)
	filters, limit := addFilterFlags(cmd), addLimit(cmd, "show the versions of the last `N` changes, or all for 0 (default 20)")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return show(a, cmd, service.FileVersions(args[0]), filters, limit.Limit, (*render.Writer).FileVersions)
	})
	return cmd
}

func pathAndVersion(cmd *cobra.Command, args []string) error {
	if len(args) < 1 || len(args) > 2 || slices.Contains(args, "") {
		return fmt.Errorf("%s takes a file's path and, unless the newest whole version is meant, a version's id", cmd.CommandPath())
	}
	return nil
}

func (a *app) fileShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show PATH [VERSION]",
		Short: "Print a version of a file",
		Long: `Print a version of a file, by default the newest whole one. A pipe or a file gets its exact bytes, secrets
included. On a terminal and with --json, secrets are masked.`,
		Example: `  lore file show src/cart.go
  lore file show src/cart.go 5c1e | diff - src/cart.go`,
		Args: pathAndVersion,
	}
	filters := addFilterFlags(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		// Bytes that go to a pipe or a file are not being read by anyone, and must be exact.
		secrets := service.KeepSecrets
		if a.json || a.out.IsTerminal {
			secrets = service.MaskSecrets
		}
		c, err := a.findVersion(cmd, filters, args, secrets)
		if err != nil {
			return err
		}
		switch {
		case secrets == service.KeepSecrets:
			a.writer().FileCaveats(c)
			_, err = a.out.WriteString(c.Text)
		case a.json:
			err = emit(a, c, nil)
			a.writer().FileCaveats(c)
		default:
			a.writer().FileContent(c)
		}
		return err
	})
	return cmd
}

// findVersion takes the arguments that [pathAndVersion] allows.
func (a *app) findVersion(cmd *cobra.Command, filters *filterFlags, args []string, secrets service.Secrets) (*service.FileContent, error) {
	answer, err := ask(a, cmd, service.FileVersion(args[0], strings.Join(args[1:], ""), secrets), filters, top.Usual)
	if err != nil {
		return nil, err
	}
	a.warnOfUnmatched(answer.Context)
	return answer.Value, nil
}
