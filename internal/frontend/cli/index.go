package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/system/worker"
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
			return a.call.Work(cmd.Context())
		}
		report, err := a.call.Index(cmd.Context(), opts)
		if err != nil {
			return err
		}
		result := indexed{Report: report}
		if *archives {
			result.Copied, err = a.call.Archive(cmd.Context())
			if err != nil {
				return err
			}
		}
		if result == (indexed{}) && !a.json {
			return a.sayNothingIndexed()
		}
		return emit(a, result, func() {
			a.renderIndexReport(result.Report)
			if result.Sessions > 0 {
				a.say("Archived %s of %s.", terminal.Bytes(result.Copied.Bytes), terminal.Count(result.Sessions, "session"))
			}
		})
	})
	return cmd
}

type indexed struct {
	ingest.Report
	archive.Copied
}

func (a *app) sayNothingIndexed() error {
	hasHistory, err := a.call.HasHistory()
	if err != nil {
		return err
	}
	if hasHistory {
		a.say("Nothing new to index.")
	} else {
		a.writer().NoHistory()
	}
	return nil
}

func (a *app) renderIndexReport(r ingest.Report) {
	if r.Files > 0 {
		a.out.Line(plain(fmt.Sprintf("Read %s from %s in %.1f s: %s.", terminal.Bytes(r.Bytes), terminal.Count(r.Files, "file"),
			time.Since(a.call.Now()).Seconds(), when(r.Messages >= 0, terminal.Count(r.Messages, "new message"))+when(r.Messages < 0, terminal.Count(-r.Messages, "message")+" fewer"))))
	}
	if r.Gone > 0 {
		a.out.Line(plain(terminal.Count(r.Gone, "transcript") + " gone from disk" +
			when(a.call.Config().KeepDeleted, ", and kept here.") + when(!a.call.Config().KeepDeleted, ", and removed from lore.")))
	}
	if r.Replaced > 0 {
		a.out.Line(plain(terminal.Count(r.Replaced, "transcript") + " cut short or begun again; what was there before is kept."))
	}
	if r.Adopted > 0 {
		a.out.Line(plain(terminal.Count(r.Adopted, "transcript") + " read from the archive."))
	}
	if r.Remade > 0 {
		a.out.Line(plain(terminal.Count(r.Remade, "transcript") + " brought up to date from what was stored."))
	}
	if passed := render.PassedOver(r.SkippedLines, r.UnknownRecords, r.Unreadable); passed != "" {
		a.out.Line(terminal.S(terminal.Warning, "Passed over: "), plain(passed+". lore status --problems lists them."))
	}
}
