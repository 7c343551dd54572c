package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/embed/hub"
	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/index/vector"
)

func (a *app) embedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embed",
		Short: "Make history and notes searchable by meaning",
		Long: fmt.Sprintf(`Give prompts, replies, notes, vault notes and tome entries their vectors, newest first. The first run
downloads %s (%s), unless LORE_MODEL names a model's folder. It can be stopped at any
time, and goes on from there. From then on, what is new is embedded in the background.`, hub.Default().Name(), terminal.Bytes(hub.Default().Size())),
		Example: "  lore embed\n  LORE_MODEL=~/models/e5-small-v2 lore embed",
		Args:    noArguments,
	}
	rebuild := cmd.Flags().Bool("rebuild", false, "delete every vector first")
	onlyModel := cmd.Flags().Bool("download-only", false, "download the model, print its folder and stop")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) (err error) {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		var result struct {
			vector.Report
			Downloaded bool `json:"downloaded"`
		}
		if result.Downloaded, err = a.downloadModel(ctx); err != nil {
			return err
		}
		if *onlyModel {
			if result.Dir, err = a.service.Vectors().Try(nil); err != nil {
				return err
			}
			return emitBare(a, result, func() { a.say("%s", result.Dir) })
		}
		if _, err := a.call.Index(ctx, ingest.Options{}); err != nil {
			return err
		}
		start, bar := time.Now(), terminal.NewLongProgress(a.errs, "Embedding")
		result.Report, err = a.call.Embed(ctx, *rebuild, bar.Update)
		bar.Clear()
		if ctx.Err() != nil {
			return errors.New("stopped; what was embedded is kept, and lore embed goes on from there")
		}
		if err != nil {
			return err
		}
		return emitBare(a, result, func() {
			if result.Documents == 0 {
				a.say("Nothing new to embed with %s.", result.Model)
			} else {
				a.say("Embedded %s with %s in %s: %s%s.", terminal.Count(result.Documents, "text"), result.Model, terminal.Duration(time.Since(start)),
					terminal.Count(result.Passages, "passage"), when(result.Repeated > 0, ", and "+terminal.Count(result.Repeated, "repeat")+" stored once"))
			}
		})
	})
	return cmd
}

func (a *app) downloadModel(ctx context.Context) (bool, error) {
	bar := terminal.NewLongProgress(a.errs, "Downloading "+hub.Default().Name())
	waiting := func(cause error, pause time.Duration) {
		bar.Clear()
		a.warn("%v; trying again in %s", cause, terminal.Duration(pause))
	}
	downloaded, err := a.service.Vectors().Download(ctx, hub.Watcher{Progress: bar.Update, Waiting: waiting})
	bar.Clear()
	if downloaded {
		a.warn("downloaded %s to %s", hub.Default().Repository, a.service.Vectors().Dir())
	}
	return downloaded, err
}
