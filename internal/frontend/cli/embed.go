package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"lore/internal/answer/search"
	"lore/internal/embed/hub"
	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/worker"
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
			if result.Dir, err = a.vectors().Try(nil); err != nil {
				return err
			}
			return emitBare(a, result, func() { a.say("%s", result.Dir) })
		}
		if _, err := a.index(ctx, ingest.Options{}, true); err != nil {
			return err
		}
		start, bar := time.Now(), terminal.NewLongProgress(a.errs, "Embedding")
		result.Report, err = a.vectors().Fill(ctx, a.store, *rebuild, bar.Update)
		if bar.Clear(); ctx.Err() != nil {
			return errors.New("stopped; what was embedded is kept, and lore embed goes on from there")
		} else if err != nil {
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

// vectors gives even the demo the user's model, which it only reads.
func (a *app) vectors() *vector.Engine {
	if a.engine == nil {
		a.engine = vector.New(config.Locate(os.Getenv))
	}
	return a.engine
}

func (a *app) downloadModel(ctx context.Context) (bool, error) {
	bar := terminal.NewLongProgress(a.errs, "Downloading "+hub.Default().Name())
	waiting := func(cause error, pause time.Duration) {
		bar.Clear()
		a.warn("%v; trying again in %s", cause, terminal.Duration(pause))
	}
	downloaded, err := a.vectors().Download(ctx, hub.Watcher{Progress: bar.Update, Waiting: waiting})
	if bar.Clear(); downloaded {
		a.warn("downloaded %s to %s", hub.Default().Repository, a.vectors().Dir())
	}
	return downloaded, err
}

// prepareSearch completes a request, and has [app.query] catch up with all that it searches.
func (a *app) prepareSearch(ctx context.Context, req *search.Request, filter scope.Filter) {
	req.Vectors = a.vectors()
	if a.residence != nil {
		req.TomeProjects = a.residence.keeper.State().TomeProjects
		return
	}
	a.beforeReading = func() {
		if req.Kind != search.KindMessage {
			req.TomeProjects = a.followDocuments(filter)
		}
		if a.demo && req.Mode != "" && req.Mode != search.Keyword { // its store is new each time
			if err := a.vectors().FillQuietly(ctx, a.store, func() bool { return false }); err != nil {
				a.warn("%v", err)
			}
		}
	}
}

// search is [search.Run], with what follows from it: a word on why it was by keyword alone,
// and a worker for what has no vector yet.
func (a *app) search(tx *store.Tx, in *scope.Scope, req search.Request) (*search.Results, error) {
	req.FilePath = a.config.FilterPath(req.File)
	results, err := search.Run(tx, in, req)
	if err != nil {
		return nil, err
	}
	if results.Notes > 0 {
		in.Notes = nil // the filters that no session matches did match
	}
	switch why := results.KeywordOnly; {
	case why == nil:
	case !search.IsUnavailable(why):
		a.warn("searching by keyword only: %v", why)
	case req.Mode != "" || !a.demo && !a.isServing && len(results.Hits) > 0 && isFirstTime(a.config.StateDir, "embed"):
		a.warn("searching by keyword only, since %v; run lore embed to search by meaning too", why)
	}
	if results.HalfEmbedded && req.Mode == search.Semantic {
		a.warn("not all is embedded yet, so the rest was searched by keyword; lore embed finishes that")
	}
	if req.Mode == search.Keyword || a.demo || !a.config.IsOn(config.Embedding) {
		return results, nil
	}
	isBehind, err := a.vectors().IsBehind(tx)
	if isBehind && a.residence != nil {
		a.residence.keeper.Embed()
	} else if isBehind {
		const rest = 10 * time.Second
		_ = worker.Call(a.config.StateDir, rest) // lore status shows what waits
	}
	return results, err
}

// isFirstTime reports whether a hint has yet to be given, and notes that it is.
func isFirstTime(stateDir, hint string) bool {
	file, err := os.OpenFile(filepath.Join(stateDir, "hinted-"+hint), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}
