package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/render"
	"lore/internal/service"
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
	limit := a.addListLimit(cmd, "sessions", service.UsualSessions)
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return show(a, cmd, service.Sessions(), filters, limit(), (*render.Writer).Sessions)
	})
	return cmd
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
	filters, format, flags := &filterFlags{}, "text", cmd.Flags()
	flags.StringVar(&view.Around, "around", "", "show only the part around this message: its `id`, or a unique prefix")
	addCount(cmd, &view.Context, "context", "with --around, show `N` messages on each side")
	flags.StringVar(&view.Subagent, "subagent", "", "show this subagent's thread: its `id`, or a unique prefix")
	flags.BoolVar(&a.full, "full", false, "show everything: whole diffs and output, reasoning and injected text")
	addChoice(cmd, &format, "format", "the form of the output", "text", "markdown", "md", "html", "json")
	addZoneFlag(cmd, &filters.zone)
	isShared := addShareFlag(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := a.followFormat(format); err != nil {
			return err
		}
		view.Session, view.All = args[0], a.full
		if format == "html" {
			return a.exportPage(cmd.Context(), view, filters.zone, *isShared)
		}
		conversation := service.Conversation(view)
		if a.full {
			conversation = service.WholeConversation(view)
		}
		answer, err := ask(a, cmd, conversation, filters, top.Usual)
		if err != nil {
			return err
		}
		layout := (*render.Writer).Markdown
		if format == "text" {
			layout = (*render.Writer).Conversation
		}
		return a.writeDocument(*isShared, redact.Lines, func(sharing *redact.Sharing) error {
			answer.Value.Session.HideUserName(sharing)
			return emit(a, answer.Value, func() { render.Text(a.renderOptions(), answer, layout) })
		})
	})
	return cmd
}
