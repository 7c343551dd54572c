package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/system/worker"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/forget"
)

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
	archives := cmd.Flags().Bool("archive", false, "also bring the archive of exact copies up to date now")
	isWorker := cmd.Flags().Bool(worker.Flag, false, "be lore's own worker")
	cmd.Flags().Lookup(worker.Flag).Hidden = true
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if *isWorker {
			return a.work(cmd.Context())
		}
		var r indexed
		var err error
		if r.Report, err = a.index(cmd.Context(), opts, true); err == nil && *archives {
			r.Copied, err = a.archiveNow(cmd.Context())
		}
		if err != nil {
			return err
		}
		if r == (indexed{}) && !a.json {
			return a.store.Read(func(tx *store.Tx) error { return a.sayNothingFound(tx, "Nothing new to index.") })
		}
		return emit(a, r, func() {
			if a.renderIndexReport(r.Report); r.Sessions > 0 {
				a.say("Archived %s of %s.", terminal.Bytes(r.Copied.Bytes), terminal.Count(r.Sessions, "session"))
			}
		})
	})
	return cmd
}

type indexed struct {
	ingest.Report
	archive.Copied
}

func (a *app) archiveNow(ctx context.Context) (archive.Copied, error) {
	if !a.config.Archives() {
		return archive.Copied{}, fmt.Errorf(`the archive is off, by "archive" or "keep_deleted" in %s`, a.config.File())
	}
	bar := terminal.NewProgress(a.errs, "Archiving")
	defer bar.Clear()
	return (&archive.Writer{Store: a.store, Config: a.config, Agents: a.agents, Progress: bar.Update}).Run(ctx)
}

// index reads everything. Only when a person asked does it retry damaged databases and look at the vault.
func (a *app) index(ctx context.Context, opts ingest.Options, wasAsked bool) (r ingest.Report, err error) {
	if err := a.open(); err != nil {
		return r, err
	}
	indexer, done := a.indexer()
	r, err = indexer.Index(ctx, opts)
	if done(); err != nil {
		return r, err
	}
	if err = cmp.Or(forget.Finish(ctx, a.store), a.moveIn(ctx, wasAsked)); err == nil && wasAsked {
		a.followDocuments(scope.Filter{})
	}
	return r, err
}

// work has nobody reading its output, so it logs its error.
func (a *app) work(ctx context.Context) error {
	if err := a.locate(); err != nil {
		return err
	}
	stateDir := a.config.StateDir
	err := worker.Work(stateDir, func() error {
		if _, err := a.index(ctx, ingest.Options{}, false); err != nil || a.leftToDaemon(ctx) {
			return err
		}
		// The next worker indexes what is new, and then goes on from there.
		mustYield := func() bool { return worker.IsAwaited(stateDir) }
		_, err := (&archive.Writer{Store: a.store, Config: a.config, Agents: a.agents, MustYield: mustYield}).Run(ctx)
		if !a.config.IsOn(config.Embedding) {
			return err
		}
		if a.vectors().HasModel() {
			a.followDocuments(scope.Filter{})
		}
		return errors.Join(err, a.vectors().FillQuietly(ctx, a.store, mustYield))
	})
	if err != nil {
		logfile.Add(stateDir, "error", "worker", err.Error())
	}
	return err
}

// leftToDaemon asks the daemon, if one runs, to archive and embed, so that only one model is loaded.
func (a *app) leftToDaemon(ctx context.Context) bool {
	record, isRunning := daemon.Find(a.config.StateDir)
	if !isRunning {
		return false
	}
	client, err := daemon.Dial(ctx, a.config.StateDir, record.URL)
	return err == nil && client.Refresh(ctx) == nil
}

func (a *app) renderIndexReport(r ingest.Report) {
	if r.Files > 0 {
		a.out.Line(plain(fmt.Sprintf("Read %s from %s in %.1f s: %s.", terminal.Bytes(r.Bytes), terminal.Count(r.Files, "file"),
			time.Since(a.now).Seconds(), when(r.Messages >= 0, terminal.Count(r.Messages, "new message"))+when(r.Messages < 0, terminal.Count(-r.Messages, "message")+" fewer"))))
	}
	if r.Gone > 0 {
		a.out.Line(plain(terminal.Count(r.Gone, "transcript") + " gone from disk" +
			when(a.config.KeepDeleted, ", and kept here.") + when(!a.config.KeepDeleted, ", and removed from lore.")))
	}
	if r.Replaced > 0 {
		a.out.Line(plain(terminal.Count(r.Replaced, "transcript") + " cut short or begun again; what was there before is kept."))
	}
	if r.Adopted > 0 {
		a.out.Line(plain(terminal.Count(r.Adopted, "transcript") + " read from the archive."))
	}
	if passed := passedOver(r.SkippedLines, r.UnknownRecords, r.Unreadable); passed != "" {
		a.out.Line(terminal.S(terminal.Warning, "Passed over: "), plain(passed+". lore status --problems lists them."))
	}
}

func passedOver(lines, unknown, unreadable int) string {
	return joined(when(lines > 0, terminal.Count(lines, "skipped line")), when(unknown > 0, terminal.Count(unknown, "unknown record")),
		when(unreadable > 0, terminal.Count(unreadable, "unreadable file")))
}
