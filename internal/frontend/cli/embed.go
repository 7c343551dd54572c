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

// The values of --model.
const (
	englishModel      = "english"
	multilingualModel = "multilingual"
)

type embedOptions struct {
	model                 string // empty to keep to the one in use
	rebuild, downloadOnly bool
}

type embedResult struct {
	vector.Report
	Downloaded bool `json:"downloaded"`
}

func (a *app) embedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embed",
		Short: "Make history and notes searchable by meaning",
		Long: fmt.Sprintf(`Give prompts, replies, notes, vault notes and tome entries their vectors, recent prompts first. It can be
stopped at any time, and goes on from there. From then on, what is new is embedded in the background.

The first run downloads a model, unless LORE_MODEL names one's folder. Later runs keep to that model.
  english       %s, the default
  multilingual  %s, for some 50 languages and across them`, describeModel(hub.Default()), describeModel(hub.Multilingual())),
		Example: "  lore embed\n  lore embed --model multilingual\n  LORE_MODEL=~/models/e5-small-v2 lore embed",
		Args:    noArguments,
	}
	var options embedOptions
	addChoice(cmd, &options.model, "model", "change to this model, and download it if need be", englishModel, multilingualModel)
	cmd.Flags().BoolVar(&options.rebuild, "rebuild", false, "delete every vector first")
	cmd.Flags().BoolVar(&options.downloadOnly, "download-only", false, "download the model, print its folder and stop")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if options.model != "" && a.service.Vectors().IsNamed() {
			return usagef("LORE_MODEL names a model too, so unset it or leave out --model")
		}
		if options.downloadOnly {
			return a.downloadOnly(cmd.Context(), modelCalled(options.model))
		}
		return a.embed(cmd.Context(), options)
	})
	return cmd
}

func modelCalled(name string) hub.Model {
	if name == multilingualModel {
		return hub.Multilingual()
	}
	return hub.Default()
}

func describeModel(m hub.Model) string {
	return fmt.Sprintf("%s (%s)", m.Name(), terminal.Bytes(m.Size()))
}

func (a *app) downloadOnly(ctx context.Context, model hub.Model) (err error) {
	var result embedResult
	if result.Downloaded, err = a.downloadModel(ctx, model); err != nil {
		return err
	}
	result.Dir = a.service.Vectors().Dir(model)
	if err := a.service.Vectors().TryModel(result.Dir); err != nil {
		return err
	}
	return emitBare(a, result, func() { a.say("%s", result.Dir) })
}

func (a *app) embed(ctx context.Context, options embedOptions) error {
	if _, err := a.call.Index(ctx, ingest.Options{}); err != nil {
		return err
	}
	model, err := a.chooseModel(options.model)
	if err != nil {
		return err
	}
	var result embedResult
	if result.Downloaded, err = a.downloadModel(ctx, model); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	start, bar := time.Now(), terminal.NewLongProgress(a.errs, "Embedding")
	result.Report, err = a.call.Embed(ctx, model, options.rebuild, bar.Update)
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
}

// chooseModel offers the multilingual model if it suits the history. It asks only before there are
// any vectors, so that one no is enough.
func (a *app) chooseModel(asked string) (hub.Model, error) {
	if asked != "" {
		return modelCalled(asked), nil
	}
	choice, err := a.call.ChooseModel()
	if err != nil || !choice.SuggestsMultilingual {
		return choice.Model, err
	}
	question := fmt.Sprintf("Most of your prompts are not in English, which is all that the default model reads.\nDownload and use %s instead?",
		describeModel(hub.Multilingual()))
	if !choice.HasBegun && a.agrees(question) {
		return hub.Multilingual(), nil
	}
	a.suggestMultilingual()
	return choice.Model, nil
}

func (a *app) suggestMultilingual() {
	a.warn("most of your prompts are not in English; lore embed --model %s changes to a model that reads them (%s)",
		multilingualModel, terminal.Bytes(hub.Multilingual().Size()))
}

func (a *app) downloadModel(ctx context.Context, model hub.Model) (bool, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	bar := terminal.NewLongProgress(a.errs, "Downloading "+model.Name())
	waiting := func(cause error, pause time.Duration) {
		bar.Clear()
		a.warn("%v; trying again in %s", cause, terminal.Duration(pause))
	}
	downloaded, err := a.service.Vectors().Download(ctx, model, hub.Watcher{Progress: bar.Update, Waiting: waiting})
	bar.Clear()
	if downloaded {
		a.warn("downloaded %s to %s", model.Repository, a.service.Vectors().Dir(model))
	}
	return downloaded, err
}
