package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/shell"
	"lore/internal/upkeep/forget"
)

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget --session ID | --project PROJECT | --until DATE",
		Short: "Remove sessions from lore for good",
		Long: `Remove whole sessions from the index, the vectors, the archive and the log, so that their text is in no
file of lore's, and keep them from being indexed or imported again. --until takes the sessions that had
ended by then. The agents' own files, and your notes, are not touched.`,
		Example: "  lore forget --project client-site --dry-run\n  lore forget --session 72f4ae02 --yes\n  lore forget --session 72f4ae02 --undo",
		Args:    noArguments,
	}
	filters, flags := addFilterFlags(cmd), cmd.Flags()
	flags.Lookup("branch").Hidden = true
	dryRun, undo := flags.Bool("dry-run", false, "only say what would be done"), flags.Bool("undo", false, "let those sessions be indexed again, if the agent still has them")
	withForks := flags.Bool("with-forks", false, "also forget the sessions that hold copies of their messages")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		filter, err := filters.parse(a.now)
		switch {
		case err != nil:
			return usageError{err}
		case filter.Branch != "":
			return usagef("lore forgets whole sessions, which --branch does not pick")
		case filter.Session == "" && filter.Project == "" && filter.Period.To.IsZero():
			return usagef("say what to forget, with --session, --project or --until and a date")
		}
		if _, err := a.index(cmd.Context(), ingest.Options{}, false); err != nil {
			return err
		}
		if *undo {
			return a.undoForgetting(cmd.Context(), filter, *dryRun)
		}
		return a.forget(cmd.Context(), filter, *withForks, *dryRun)
	})
	return cmd
}

type forgotten struct {
	forget.Plan
	DryRun bool `json:"dry_run"`
}

func (a *app) forget(ctx context.Context, filter scope.Filter, withForks, dryRun bool) error {
	result := forgotten{DryRun: dryRun}
	err := a.query(ctx, func(tx *store.Tx) (err error) {
		result.Plan, err = a.planForgetting(tx, filter, withForks)
		return err
	})
	if err != nil {
		return err
	}
	indexer, done := a.indexer()
	defer done()
	count := terminal.Count(len(result.Sessions)+result.Unindexed, "session")
	result.FindBackups(indexer)
	if !dryRun && !result.IsEmpty() {
		err := a.confirm("Forget "+count+"? What the agent has deleted cannot be brought back.",
			"that would forget "+count+" for good; --dry-run lists them, and --yes goes ahead")
		if err == nil {
			err = result.Do(ctx, indexer)
		}
		if err != nil {
			return err
		}
	}
	return emitBare(a, result, func() { a.renderForgotten(result, filter.Zone) })
}

func (a *app) planForgetting(tx *store.Tx, filter scope.Filter, withForks bool) (forget.Plan, error) {
	in, err := a.resolve(tx, filter)
	if err != nil {
		return forget.Plan{}, err
	}
	if len(in.Projects) > 1 && !in.HasOneProject() {
		return forget.Plan{}, fmt.Errorf("%q names several projects; give one by its path: %s", filter.Project, strings.Join(in.Projects, ", "))
	}
	plan, err := forget.Choose(tx, in, withForks)
	if err != nil || len(in.Notes) == 0 || !plan.IsEmpty() || len(plan.Visitors) > 0 {
		return plan, err
	}
	// A name that matches nothing is a mistake, unless it was forgotten before.
	if earlier, _ := forget.Named(tx, in.Filter); len(earlier) > 0 {
		return plan, nil
	}
	return plan, errors.New(in.Notes[0])
}

func (a *app) renderForgotten(r forgotten, zone *time.Location) {
	switch count := terminal.Count(len(r.Sessions)+r.Unindexed, "session"); {
	case r.IsEmpty():
		a.say("Nothing to forget%s.", when(len(r.Visitors) > 0, ": no session began in that project"))
	case r.DryRun:
		a.renderSessions(session.Listing{Sessions: r.Sessions}, zone)
		a.say("\nWould forget %s. Nothing was changed.", count)
	default:
		a.say("Forgot %s. The agents' own files are as they were.", count)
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
		a.out.Line(accent("  "+a.program()+" forget --session "+shell.Quote(s.ShortID)), dim("  # "+terminal.Truncate(joined(s.Project, s.Title), 60)))
	}
	stays(r.Spanning > 0, terminal.Count(r.Spanning, "session")+" that began by then and went on.")
	stays(r.Notes > 0, terminal.Count(r.Notes, "note")+" of yours about them; lore remember delete removes one.")
	for _, path := range r.Backups {
		stays(true, "a copy in an old database, "+path+"; delete that yourself.")
	}
}

func (a *app) undoForgetting(ctx context.Context, filter scope.Filter, dryRun bool) error {
	result := struct {
		Lifted []forget.Tombstone `json:"tombstones"`
		Back   int                `json:"sessions_back"`
		DryRun bool               `json:"dry_run"`
	}{DryRun: dryRun}
	err := a.store.Read(func(tx *store.Tx) (err error) {
		result.Lifted, err = forget.Named(tx, a.placed(filter))
		return err
	})
	if err == nil && len(result.Lifted) == 0 {
		err = errors.New("nothing like that has been forgotten")
	}
	if err == nil && !dryRun {
		indexer, done := a.indexer()
		result.Back, err = forget.Undo(ctx, indexer, result.Lifted)
		done()
	}
	if err != nil {
		return err
	}
	return emitBare(a, result, func() {
		if count := terminal.Count(len(result.Lifted), "tombstone"); dryRun {
			a.say("Would lift %s: %s.", count, strings.Join(collect(result.Lifted, func(t forget.Tombstone) string { return t.Session }), ", "))
		} else {
			a.say("Lifted %s, and found %s again.%s", count, terminal.Count(result.Back, "session"),
				when(result.Back < len(result.Lifted), " The rest are no longer on disk; an export that has them can be imported."))
		}
	})
}
