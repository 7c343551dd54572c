package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/revision"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
)

func (a *app) fileCommand() *cobra.Command {
	cmd := a.fileReadingCommand()
	cmd.AddCommand(a.fileRestoreCommand())
	return cmd
}

// fileReadingCommand has only the subcommands that write nothing.
func (a *app) fileReadingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "file",
		Short:   "Get back a file that an agent wrote or overwrote",
		Example: "  lore file versions src/cart.go",
		Args:    noSubcommand,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(a.fileVersionsCommand(), a.fileShowCommand())
	return cmd
}

func (a *app) revisionQuery(in *scope.Scope, name string) revision.Query {
	return revision.Query{Name: name, PathHere: a.config.FilterPath(name), Scope: in, Agents: a.agents, StateDir: a.config.StateDir}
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
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			found, err := revision.List(tx, a.revisionQuery(in, args[0]), limit.Limit)
			if err != nil {
				return err
			}
			return emit(a, found, func() { a.renderVersions(found, args[0]) })
		})
	})
	return cmd
}

func (a *app) renderVersions(l *revision.Listing, name string) {
	a.heading("Versions of "+l.File.FullPath(), l.Scope)
	if a.out.Line(); len(l.Versions) == 0 {
		a.out.Line(plain("None is recorded."))
		return
	}
	var reasons []string
	rows := make([][]terminal.Span, len(l.Versions))
	for i, v := range l.Versions {
		state := plain("whole" + when(v.Replayed, ", replayed"))
		if v.Partial {
			if !slices.Contains(reasons, v.Reason) {
				reasons = append(reasons, v.Reason)
			}
			state = terminal.S(terminal.Warning, "partial ("+strconv.Itoa(slices.Index(reasons, v.Reason)+1)+")")
		}
		rows[i] = []terminal.Span{
			bold(v.ID), dim(present.DateTime(v.Timestamp, l.Scope.Zone)), plain(string(v.Kind)), plain(terminal.Int(v.Lines)), plain(terminal.Bytes(int64(v.Bytes))),
			state, plain(v.ShortID), dim(v.Agent + when(v.Subagent != "", " subagent")), dim(when(v.Path != l.File.FullPath(), strings.TrimSuffix(v.Path, "/"+l.File.Path))),
		}
	}
	a.out.Table([]terminal.Column{
		left("Version"), left("When"), left("Kind"), right("Lines"), spare("Size"), left("State"), left("Session"),
		{Title: "Agent", Spare: true}, {Title: "Worktree", Elastic: true, IsPath: true},
	}, rows)
	a.sayLeftOut(l.LeftOut, "change")
	a.out.Line()
	for i, reason := range reasons {
		a.out.Hang(dim("("+strconv.Itoa(i+1)+") "), plain(reason))
	}
	if slices.ContainsFunc(l.Versions, func(v *revision.Version) bool { return v.Kind == revision.Found }) {
		a.out.Wrap("", dim("A found version is the file just before an agent changed it."))
	}
	a.out.Wrap("", dim(a.program()+" file show "+shell.Quote(name)+" VERSION prints one, and restore writes it."))
}

func pathAndVersion(cmd *cobra.Command, args []string) error {
	if len(args) < 1 || len(args) > 2 || slices.Contains(args, "") {
		return fmt.Errorf("%s takes a file's path and, unless the newest whole version is meant, a version's id", cmd.CommandPath())
	}
	return nil
}

func (a *app) findVersion(ctx context.Context, filters *filterFlags, args []string) (c *revision.Content, err error) {
	err = a.queryIn(ctx, filters, func(tx *store.Tx, in *scope.Scope) (err error) {
		c, err = revision.Get(tx, a.revisionQuery(in, args[0]), strings.Join(args[1:], ""))
		return err
	})
	return c, err
}

// qualify says what keeps a version from being taken at face value.
func (a *app) qualify(c *revision.Content, name string) {
	if c.Path != a.config.FilterPath(name) {
		a.warn("version %s is of %s", c.ID, c.Path)
	}
	if c.PassedOver > 0 {
		a.warn("version %s is the newest whole one, and lacks the changes of %s", c.ID, terminal.Count(c.PassedOver, "newer partial version"))
	}
	if c.Partial {
		a.warn("version %s is partial: %s", c.ID, c.Reason)
	}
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
		c, err := a.findVersion(cmd.Context(), filters, args)
		if err != nil {
			return err
		}
		if !a.json && !a.out.IsTerminal && !a.isServing {
			a.qualify(c, args[0])
			_, err = a.out.WriteString(c.Text)
			return err
		}
		return a.showMasked(c, args[0])
	})
	return cmd
}

func (a *app) showMasked(c *revision.Content, name string) error {
	text := redact.Text(c.Text)
	if !a.json {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	shown := struct {
		*revision.Content
		Text     string `json:"content"`
		Redacted bool   `json:"redacted"`
	}{c, text, strings.Count(text, redact.Mask) > strings.Count(c.Text, redact.Mask)}
	err := emit(a, shown, func() { a.say("%s", strings.TrimSuffix(text, "\n")) })
	if err == nil {
		err = a.out.Flush() // so that what follows is not scrolled away
	}
	if a.qualify(c, name); shown.Redacted {
		a.warn("secrets are masked here; lore file restore writes the exact bytes")
	}
	if !a.json && terminal.Safe(text) != text {
		a.warn("hidden characters are escaped here; lore file restore writes the exact bytes")
	}
	return err
}
