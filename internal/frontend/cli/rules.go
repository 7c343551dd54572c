package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List what you keep asking for about how to work",
		Long: `List the requests and corrections about how to work that you have typed in several sessions, in your
own words. Chores, pasted text and what CLAUDE.md or AGENTS.md says already are left out.`,
		Example: `  lore rules --project .
  lore rules keep 5c1e
  lore rules keep 5c1e --to CLAUDE.md
  lore rules dismiss 5c1e`,
		Args: noSubcommand,
	}
	filters, limit := addFilterFlags(cmd), a.addListLimit(cmd, "rules", service.UsualRules)
	all := cmd.Flags().Bool("all", false, "list those that were dismissed, or are written down already, too")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		return show(a, cmd, service.Rules(*all), filters, limit(), (*render.Writer).Rules)
	})
	cmd.AddCommand(a.keepRuleCommand(), a.dismissRuleCommand())
	return cmd
}

const aRule = "a rule's id or a unique prefix of one"

func (a *app) keepRuleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keep ID",
		Short: "Make a rule a standing note, or add it to a file",
		Long: `Make a rule a note that briefings carry. It is for the project in which you asked for it, or for all if
there were several; --project chooses one. With --to, lore shows the line and asks before it appends it
to that file instead; --yes accepts.`,
		Example: `  lore rules keep 5c1e --project .
  lore rules keep 5c1e --to CLAUDE.md`,
		Args: oneArgument(aRule),
	}
	filters := addFilterFlags(cmd)
	to := cmd.Flags().String("to", "", "append it to this `file`, such as CLAUDE.md, instead")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("to") && (*to == "" || os.IsPathSeparator((*to)[len(*to)-1])) {
			return usagef("--to needs the path of a file")
		}
		filter, err := filters.parse(a.call.Now())
		if err != nil {
			return usageError{err}
		}
		var kept *service.KeptRule
		if *to == "" {
			kept, err = a.call.KeepRule(cmd.Context(), filter, args[0])
		} else {
			kept, err = a.call.WriteRule(cmd.Context(), filter, args[0], *to, a.confirmLine)
		}
		if err != nil {
			return err
		}
		return emitBare(a, kept, func() { a.writer().KeptRule(kept) })
	})
	return cmd
}

func (a *app) confirmLine(path, line string) error {
	return a.confirm(fmt.Sprintf("%s\nAppend that line to %s?", line, path), fmt.Sprintf("that would append %q to %s; --yes goes ahead", line, path))
}

func (a *app) dismissRuleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dismiss ID", Short: "Take a rule off the list", Example: "  lore rules dismiss 5c1e", Args: oneArgument(aRule)}
	undo := cmd.Flags().Bool("undo", false, "put it back")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		r, err := a.call.DismissRule(cmd.Context(), args[0], !*undo)
		if err != nil {
			return err
		}
		return emitBare(a, r, func() {
			if *undo {
				a.say("Rule %s is no longer dismissed.", r.ID)
				return
			}
			a.say("Dismissed rule %s, %q. --undo brings it back.", r.ID, r.Text)
			if r.Kept {
				a.say("Its note stays; lore remember list --type rule shows it, and lore remember delete removes it.")
			}
		})
	})
	return cmd
}
