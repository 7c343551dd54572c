package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/ingest"
	"lore/internal/scope"
	"lore/internal/store"
	"lore/internal/terminal"
)

// backgroundFlag is how lore starts its own worker.
const backgroundFlag = "background"

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Read everything new from the agents' transcripts",
		Long: `Read everything new from the agents' transcripts. Every other command catches up by
itself, so this is needed only to be sure of a large history, or to retry unreadable files.`,
		Example: "  lore index",
		Args:    noArguments,
	}
	var opts ingest.Options
	cmd.Flags().BoolVar(&opts.Rebuild, "rebuild", false, "read every transcript again and rebuild the search index; no history is lost")
	cmd.Flags().BoolVar(&opts.NoWait, backgroundFlag, false, "do nothing if another lore is indexing")
	cmd.Flags().Lookup(backgroundFlag).Hidden = true
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.open(); err != nil {
			return err
		}
		indexer, done := a.indexer()
		r, err := indexer.Index(cmd.Context(), opts)
		if done(); err != nil {
			return err
		}
		if err := a.moveIn(cmd.Context(), !opts.NoWait); err != nil {
			return err
		}
		if !opts.NoWait {
			a.followDocuments(scope.Filter{})
		}
		if r == (ingest.Report{}) && !a.json {
			return a.store.Read(func(tx *store.Tx) error { return a.sayNothingFound(tx, "Nothing new to index.") })
		}
		return emit(a, r, func() { a.renderIndexReport(r) })
	})
	return cmd
}

func (a *app) renderIndexReport(r ingest.Report) {
	if r.Files > 0 {
		a.out.Line(plain(fmt.Sprintf("Read %s from %s in %.1f s: %s.", terminal.Bytes(r.Bytes), terminal.Count(r.Files, "file"),
			time.Since(a.now).Seconds(), terminal.Count(r.Messages, "new message"))))
	}
	if r.Gone > 0 {
		a.out.Line(plain(terminal.Count(r.Gone, "transcript") + " gone from disk" +
			when(a.config.KeepDeleted, ", and kept here.") + when(!a.config.KeepDeleted, ", and removed from lore.")))
	}
	if passed := passedOver(r.SkippedLines, r.UnknownRecords, r.Unreadable); passed != "" {
		a.out.Line(terminal.S(terminal.Warning, "Passed over: "), plain(passed+". lore status --problems lists them."))
	}
}

func passedOver(lines, unknown, unreadable int) string {
	return joined(when(lines > 0, terminal.Count(lines, "skipped line")), when(unknown > 0, terminal.Count(unknown, "unknown record")),
		when(unreadable > 0, terminal.Count(unreadable, "unreadable file")))
}
