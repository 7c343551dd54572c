package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/frontend/web"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
)

const aSession = "a session id or a unique prefix of one"

func (a *app) sessionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "session",
		Short: "List, read, sum up, reopen and restore sessions", Example: "  lore session list --project .\n  lore session show 72f4ae02",
		Args: noSubcommand,
		RunE: needsSubcommand,
	}
	cmd.AddCommand(a.sessionListCommand(), a.sessionShowCommand(), a.sessionBriefCommand(), a.sessionResumeCommand(), a.sessionRestoreCommand())
	return cmd
}

func (a *app) sessionListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List sessions, last active first",
		Example: "  lore session list --project . --since 7d\n  lore session list --commit 1a2b3c4",
		Args:    noArguments,
	}
	filters := addFilterFlags(cmd).addMadeFlags(cmd)
	limit := a.addListLimit(cmd, "sessions", 20)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return a.queryIn(cmd.Context(), filters, func(tx *store.Tx, in *scope.Scope) error {
			listing, err := session.List(tx, in, int(limit()))
			if err != nil {
				return err
			}
			if listing.Total == 0 && !a.json {
				return a.sayNothingFound(tx, "No sessions match.")
			}
			return emit(a, listing, func() { a.renderSessions(listing, in.Zone) })
		})
	})
	return cmd
}

func (a *app) renderSessions(listing session.Listing, zone *time.Location) {
	var rows [][]terminal.Span
	areMixed := slices.ContainsFunc(listing.Sessions, func(s session.Summary) bool { return s.Agent != listing.Sessions[0].Agent })
	for _, s := range listing.Sessions {
		rows = append(rows, []terminal.Span{
			plain(s.ShortID), dim(present.DateTime(s.EndedAt, zone)), dim(when(areMixed, s.Agent)), accent(a.label(s.ProjectPath)), plain(terminal.Int(s.Messages)),
			dim(when(s.Gone, "gone")), plain(terminal.Truncate(present.Title(s.Title), 80)),
		})
	}
	a.out.Table([]terminal.Column{
		{Title: "ID"}, {Title: "Last active"}, {Title: "Agent"}, {Title: "Project", Elastic: true}, {Title: "Msgs", Right: true}, {Title: "Disk"}, {Title: "Title", Elastic: true},
	}, rows)
	if len(rows) < listing.Total {
		a.out.Line()
		a.out.Line(dim(fmt.Sprintf("%d of %s; --limit 0 shows all.", len(rows), terminal.Count(listing.Total, "session"))))
	}
}

func (a *app) sessionShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Read a session",
		Example: `  lore session show 72f4ae02
  lore session show 72f4 --around 338b1a2c --context 10
  lore session show 72f4 --format html > session.html`,
		Args: oneArgument(aSession),
	}
	view := session.View{Context: 5}
	var zoneName string
	format, flags := "text", cmd.Flags()
	flags.StringVar(&view.Around, "around", "", "show only the part around this message: its `id`, or a unique prefix")
	addCount(cmd, &view.Context, "context", "with --around, show `N` messages on each side")
	flags.StringVar(&view.Subagent, "subagent", "", "show this subagent's thread: its `id`, or a unique prefix")
	flags.BoolVar(&view.All, "full", false, "show all that is stored: whole tool text, reasoning and injected text")
	addChoice(cmd, &format, "format", "the form of the output", "text", "markdown", "md", "html", "json")
	addZoneFlag(cmd, &zoneName)
	isShared := addShareFlag(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		zone, err := loadZone(zoneName)
		if err != nil {
			return usageError{err}
		}
		if err := a.followFormat(format); err != nil {
			return err
		}
		view.Session = args[0]
		return a.query(cmd.Context(), func(tx *store.Tx) error {
			if format == "html" {
				return a.writeDocument(*isShared, redact.HTML, func(sharing *redact.Sharing) error {
					return web.Export(a.out, a.asCall(), tx, view, zone, sharing)
				})
			}
			c, err := session.Show(tx, view)
			if err != nil {
				return err
			}
			return a.writeDocument(*isShared, redact.Lines, func(sharing *redact.Sharing) error {
				c.Session.HideUserName(sharing)
				if format == "text" {
					return emit(a, c, func() { a.renderConversation(c, view.All, zone) })
				}
				return emit(a, c, func() { a.renderMarkdown(c, zone) })
			})
		})
	})
	return cmd
}
