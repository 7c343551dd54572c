package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/text/shell"
	"lore/internal/upkeep/forget"
)

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget --session ID | --project PROJECT | --until DATE",
		Short: "Remove sessions from lore for good",
		Long: `Remove whole sessions from the index, the vectors, the archive and the log, so that their text is in no
file of lore's, and keep them from being indexed or imported again. --until takes the sessions that had
ended by then, and --project those of all its clones and worktrees. Given a second clone or a worktree,
--project takes only that one's. The agents' own files, and your notes, are not touched.`,
		Example: "  lore forget --project client-site --dry-run\n  lore forget --session 72f4ae02 --yes\n  lore forget --session 72f4ae02 --undo",
		Args:    noArguments,
	}
	filters, flags := addFilterFlags(cmd), cmd.Flags()
	flags.Lookup("branch").Hidden = true
	dryRun, undo := flags.Bool("dry-run", false, "only say what would be done"), flags.Bool("undo", false, "let those sessions be indexed again, if the agent still has them")
	withForks := flags.Bool("with-forks", false, "also forget the sessions that hold copies of their messages")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		filter, err := filters.parse(a.call.Now())
		switch {
		case err != nil:
			return usageError{err}
		case filter.Branch != "":
			return usagef("lore forgets whole sessions, which --branch does not pick")
		case *undo && filter.Person+filter.Machine != "":
			return usagef("lore does not keep whose a forgotten session was, so --undo goes with neither --person nor --machine")
		case filter.Session == "" && filter.Project == "" && filter.Period.To.IsZero():
			return usagef("say what to forget, with --session, --project or --until and a date")
		}
		if *undo {
			return a.undoForgetting(cmd.Context(), filter.Filter, *dryRun)
		}
		return a.forget(cmd.Context(), filter.Filter, *withForks, *dryRun)
	})
	return cmd
}

type forgotten struct {
	forget.Plan
	DryRun bool `json:"dry_run"`

	isOfProject bool
}

func (a *app) forget(ctx context.Context, filter scope.Filter, withForks, dryRun bool) error {
	plan, err := a.call.PlanForgetting(ctx, filter, withForks)
	if err != nil {
		return err
	}
	if !dryRun && !plan.IsEmpty() {
		count := terminal.Count(len(plan.Sessions)+plan.Unindexed, "session") + inFolders(plan, filter)
		question := "Forget " + count + "? What the agent has deleted cannot be brought back."
		if err := a.confirm(question, "that would forget "+count+" for good; --dry-run lists them, and --yes goes ahead"); err != nil {
			return err
		}
		if err := a.call.Forget(ctx, &plan); err != nil {
			return err
		}
		a.call.SyncHubAfterChange(ctx)
	}
	result := forgotten{plan, dryRun, filter.Project != ""}
	return emitBare(a, result, func() { a.renderForgotten(result, inFolders(plan, filter), filter.Zone) })
}

// inFolders names the folders of a project that has several, since the user may have only one in mind.
func inFolders(plan forget.Plan, filter scope.Filter) string {
	if filter.Project == "" || len(plan.Folders) < 2 {
		return ""
	}
	return " in " + terminal.Count(len(plan.Folders), "folder") + " of that project (" + strings.Join(plan.Folders, ", ") + ")"
}

func (a *app) renderForgotten(r forgotten, where string, zone *time.Location) {
	switch count := terminal.Count(len(r.Sessions)+r.Unindexed, "session"); {
	case r.IsEmpty():
		a.say("Nothing to forget%s.", when(len(r.Visitors) > 0, ": no session began in that project"))
	case r.DryRun:
		a.writer().SessionTable(session.Listing{Sessions: r.Sessions}, zone)
		a.say("\nWould forget %s%s. Nothing was changed.", count, where)
	default:
		a.say("Forgot %s%s. The agents' own files are as they were.", count, where)
	}
	stays := func(condition bool, text string) {
		if condition {
			a.out.Wrap("", terminal.S(terminal.Warning, "Still there: "), plain(text))
		}
	}
	ids := strings.Join(collect(r.Forks, func(s session.Summary) string { return s.ShortID }), ", ")
	stays(len(r.Forks) > 0, fmt.Sprintf("copies of some of the messages, in %s (%s); %s.", terminal.Count(len(r.Forks), "fork"), ids,
		when(r.DryRun, "--with-forks covers them")+when(!r.DryRun, "forget each with --session")))
	stays(len(r.Visitors) > 0, "work in that project or on its files, by "+terminal.Count(len(r.Visitors), "session")+" that began elsewhere. To remove one, whole:")
	for _, s := range r.Visitors {
		a.out.Line(accent("  "+a.program()+" forget --session "+shell.Quote(s.ShortID)), dim("  # "+terminal.Truncate(present.Joined(s.Project, s.Title), 60)))
	}
	stays(r.InOtherFolders > 0, terminal.Count(r.InOtherFolders, "session")+" in other folders of that repository; its name in lore project list covers them.")
	stays(r.Spanning > 0, terminal.Count(r.Spanning, "session")+" that began by then and went on.")
	stays(r.Notes > 0, terminal.Count(r.Notes, "note")+" of yours about them; lore remember delete removes one.")
	if a.call.IsInHub() {
		stays(r.isOfProject, "on the hub, the project's notes, if you share it; lore hub unshare takes them off.")
		stays(slices.ContainsFunc(r.Sessions, func(s session.Summary) bool { return s.IsElsewhere && !s.IsOther }),
			"on the hub, what another machine of yours sent, until that machine next syncs.")
		stays(slices.ContainsFunc(r.Sessions, func(s session.Summary) bool { return s.IsOther }), "on the hub, what other people sent.")
	}
	for _, path := range r.Backups {
		stays(true, "a copy in an old database, "+path+"; delete that yourself.")
	}
}

func (a *app) undoForgetting(ctx context.Context, filter scope.Filter, dryRun bool) error {
	tombstones, err := a.call.FindForgotten(ctx, filter)
	if err != nil {
		return err
	}
	result := struct {
		Lifted []forget.Tombstone `json:"tombstones"`
		Back   int                `json:"sessions_back"`
		DryRun bool               `json:"dry_run"`
	}{Lifted: tombstones, DryRun: dryRun}
	if !dryRun {
		result.Back, err = a.call.UndoForgetting(ctx, tombstones)
		if err != nil {
			return err
		}
	}
	return emitBare(a, result, func() {
		if count := terminal.Count(len(result.Lifted), "tombstone"); dryRun {
			a.say("Would lift %s: %s.", count, strings.Join(collect(result.Lifted, func(t forget.Tombstone) string { return t.Session }), ", "))
		} else {
			a.say("Lifted %s, and found %s again.%s", count, terminal.Count(result.Back, "session"),
				when(result.Back < len(result.Lifted), " The rest are no longer on disk; an export that has them can be imported"+
					when(a.call.IsInHub(), ", and the next sync fetches any that others have on the hub")+"."))
		}
	})
}
