package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/embed/hub"
	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/upkeep/doctor"
	"lore/internal/upkeep/setup"
)

func (a *app) setupCommands() []*cobra.Command {
	return []*cobra.Command{a.setupCommand(), a.uninstallCommand()}
}

type setupResult struct {
	setup.Outcome
	Index  ingest.Report  `json:"index"`
	Doctor *doctor.Report `json:"doctor,omitempty"`
}

func (a *app) setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "setup", Short: "Connect your agents, and index your history",
		Long: `Install the Claude Code plugin, and index your history. It offers search by meaning, for which it downloads
a model and then embeds in the background. It also offers to raise cleanupPeriodDays, to disable a plugin
that lore replaces, to set the status line if you have none, and to add lore's hooks, MCP server and
skill to Codex, Gemini CLI, OpenCode, Copilot CLI, Cursor, pi and Qwen Code; --yes accepts. It says what you
must still approve in an agent. With none of these agents installed, it still indexes.
Run it again after upgrading or moving lore.`,
		Example: "  lore setup\n  lore setup --daemon --port 8766",
		Args:    noArguments,
	}
	req, flags := setup.Request{Accept: a.agrees}, cmd.Flags()
	noModel, port := flags.Bool("no-model", false, "do not offer search by meaning, and so download nothing"), addPortFlag(cmd, "the daemon's `port`, or 0 for any that is free")
	flags.BoolVar(&req.Daemon, "daemon", false, "also run lore serve as a service; it stays until --daemon=false")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) (err error) {
		if req.Binary, err = os.Executable(); err != nil {
			return err
		}
		if err := a.locateClient(); err != nil {
			return err
		}
		installed := setup.DaemonPort(a.call.Config())
		req.Port = int(*port)
		if installed != 0 && !flags.Changed("port") {
			req.Port = installed
		}
		if installed != 0 && !flags.Changed("daemon") {
			req.Daemon = true
		}
		if flags.Changed("port") && !req.Daemon {
			return usagef("--port is the daemon's, so add --daemon")
		}
		var result setupResult
		result.Outcome, err = setup.Install(cmd.Context(), a.call.Config(), req)
		a.renderOutcome(result.Outcome)
		if err != nil {
			return err
		}
		if result.Index, err = a.indexEverything(cmd.Context()); err != nil {
			return err
		}
		if !*noModel && a.call.Config().IsOn(config.Embedding) {
			if err := a.setUpMeaning(cmd.Context(), &result.Outcome); err != nil {
				return err
			}
		}
		a.renderWhatIsLeft(result.Outcome)
		if a.call.Config().Archives() {
			a.warn("lore keeps an exact copy of each session in %s, so that a deleted one can be restored.\n"+
				`Unlike the index, it is not redacted; "archive": false in %s turns that off.`, a.call.ArchiveDir(), a.call.Config().File())
		}
		if a.call.Config().Archives() || a.service.Vectors().HasModel() {
			a.call.StartWorker()
		}
		if req.Daemon {
			return a.finishDaemonSetup(cmd, result)
		}
		return emitBare(a, result, func() {
			a.renderIndexReport(result.Index)
			if result.Index == (ingest.Report{}) {
				a.say("Nothing new to index.")
			}
		})
	})
	return cmd
}

// renderWhatIsLeft lists the offers that nobody could be asked about, or says that there was nothing to do.
func (a *app) renderWhatIsLeft(o setup.Outcome) {
	if len(o.Changes)+len(o.Declined) == 0 && !o.FoundNoAgent && !o.IsUnfinished && !a.json {
		a.say("lore is already set up.")
	}
	if len(o.Declined) > 0 && !a.canAsk() {
		a.warn("not asked, for want of a terminal; lore setup --yes accepts:\n  %s", strings.Join(o.Declined, "\n  "))
	}
}

// finishDaemonSetup fails only for a problem of the daemon's own.
func (a *app) finishDaemonSetup(cmd *cobra.Command, result setupResult) error {
	client, err := setup.ReachDaemon(cmd.Context(), a.call.Config(), setup.DaemonPort(a.call.Config()))
	if err != nil {
		return err
	}
	if err := client.AwaitIndex(cmd.Context()); err != nil {
		return err
	}
	report, err := a.examine(cmd.Context(), cmd.Root().Version)
	if err != nil {
		return err
	}
	result.Doctor = &report
	err = emitBare(a, result, func() {
		a.renderIndexReport(result.Index)
		a.out.Line()
		a.renderFindings(report)
	})
	if slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.Check == doctor.DaemonCheck && f.Level == doctor.Problem }) {
		return errors.New("the daemon is not well")
	}
	return err
}

// setUpMeaning offers to download a model if there is none, and has the background embed with it.
// A model that cannot be had does not fail the setup, since keywords still work.
func (a *app) setUpMeaning(ctx context.Context, outcome *setup.Outcome) error {
	choice, err := a.call.ChooseModel()
	if err != nil {
		return err
	}
	if choice.IsDownloaded && choice.SuggestsMultilingual {
		a.suggestMultilingual()
	}
	if choice.IsDownloaded && choice.HasBegun {
		return nil
	}
	model := choice.Model
	if !choice.IsDownloaded {
		if choice.SuggestsMultilingual {
			model = hub.Multilingual()
		}
		offer := fmt.Sprintf("Download the model %s from Hugging Face, to search by meaning too%s?",
			describeModel(model), when(choice.SuggestsMultilingual, ", in your language"))
		if !a.agrees(offer) {
			outcome.Declined = append(outcome.Declined, offer)
			return nil
		}
		_, err = a.downloadModel(ctx, model)
	}
	if err == nil {
		err = a.call.BeginEmbedding(model)
	}
	if err != nil {
		a.warn("%v\nsearch is by keyword until lore embed succeeds", err)
		return nil
	}
	const change = "Began embedding in the background, recent prompts first; lore status shows how far it is."
	outcome.Changes = append(outcome.Changes, change)
	a.renderOutcome(setup.Outcome{Changes: []string{change}})
	return nil
}

func (a *app) indexEverything(ctx context.Context) (ingest.Report, error) {
	if err := a.out.Flush(); err != nil {
		return ingest.Report{}, err
	}
	return a.call.Index(ctx, ingest.Options{})
}

// locateClient is for the commands that change the real Claude Code.
func (a *app) locateClient() error {
	if a.service.Demo {
		return usagef("--demo has no Claude Code to change")
	}
	return a.call.LocateState()
}

// agrees is for a question that the command can go on without.
func (a *app) agrees(question string) bool {
	return a.yes || a.canAsk() && a.out.Flush() == nil && a.ask(question) == nil
}

func (a *app) renderOutcome(o setup.Outcome) {
	for _, change := range o.Changes {
		if !a.json {
			a.say("%s", change)
		}
	}
	if len(o.ToApprove) > 0 && !a.json {
		a.say("Left for you to approve:\n  %s", strings.Join(o.ToApprove, "\n  "))
	}
	_ = a.out.Flush() // to come before the warnings; a failure shows again at exit
	for _, warning := range o.Warnings {
		a.warning(warning)
	}
}
