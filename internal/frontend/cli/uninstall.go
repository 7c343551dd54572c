package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/upkeep/setup"
)

type uninstalled struct {
	setup.Outcome
	DataDeleted bool `json:"data_deleted"`
	setup.Deletion
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "uninstall", Short: "Undo lore setup, and offer to delete lore's data",
		Long: `Undo what lore setup changed, then ask whether to delete lore's database, archive and log; --yes
deletes them. Your settings, ignore list and record of what was forgotten stay, unless you add --purge.
Transcripts, the vault, tomes and the lore program itself are never touched.`,
		Example: "  lore uninstall --keep-data\n  lore uninstall --yes --purge",
		Args:    noArguments,
	}
	keep := cmd.Flags().Bool("keep-data", false, "keep lore's data, without asking")
	purge := cmd.Flags().Bool("purge", false, "also delete the settings, the ignore list and the record of what was forgotten")
	cmd.MarkFlagsMutuallyExclusive("keep-data", "purge")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) (err error) {
		if err := a.locateClient(); err != nil {
			return err
		}
		var result uninstalled
		result.Outcome, err = setup.Uninstall(cmd.Context(), a.call.Config())
		a.renderOutcome(result.Outcome)
		if err != nil {
			return err
		}
		if a.call.IsInHub() {
			a.warn("what this machine has shared stays on its hub; only lore hub leave takes that off, and not after --purge")
		}
		plan := setup.PlanDeletion(a.call.Config(), *purge)
		question := fmt.Sprintf("lore's data in %s is: %s.\nDelete it? It may be the only copy of your notes and of old sessions.", a.call.Config().StateDir, baseNames(plan.Deleted))
		result.DataDeleted = len(plan.Deleted) > 0 && !*keep && a.agrees(question)
		if !result.DataDeleted {
			result.Deletion = setup.Deletion{Deleted: []string{}, Kept: append(plan.Kept, plan.Deleted...)}
			return emitBare(a, result, func() { a.sayNothingDeleted(result.Outcome, plan, *purge) })
		}
		var others []string
		result.Deletion, others, err = setup.DeleteData(cmd.Context(), a.call.Config(), *purge)
		if err != nil {
			return err
		}
		return emitBare(a, result, func() {
			a.say("Deleted lore's data in %s: %s.", a.call.Config().StateDir, baseNames(result.Deleted))
			a.sayChoicesKept(result.Kept)
			if len(others) > 0 {
				a.say("Left there: %s.", strings.Join(others, ", "))
			}
		})
	})
	return cmd
}

func (a *app) sayNothingDeleted(undone setup.Outcome, plan setup.Deletion, purge bool) {
	if len(plan.Deleted) > 0 {
		a.say("Kept lore's data in %s; lore uninstall --yes%s deletes it.", a.call.Config().StateDir, when(purge, " --purge"))
		return
	}
	if len(undone.Changes) == 0 {
		a.say("Nothing to undo.")
	}
	a.sayChoicesKept(plan.Kept)
}

func (a *app) sayChoicesKept(paths []string) {
	if len(paths) > 0 {
		a.say("Kept your choices, in %s; lore uninstall --yes --purge deletes those too.", baseNames(paths))
	}
}

func baseNames(paths []string) string { return strings.Join(collect(paths, filepath.Base), ", ") }
