package cli

import (
	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
)

func (a *app) projectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "project",
		Short: "List, merge and split projects",
		Long: `A project is a repository: all its clones and worktrees, known by their remote or else by their first
commit. Where lore could not tell, or was wrong, merge and split correct it.`,
		Example: "  lore project list\n  lore project merge ~/old/shop-v1 shop",
		Args:    noSubcommand,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(a.projectListCommand(), a.projectMergeCommand(), a.projectSplitCommand())
	return cmd
}

func (a *app) projectListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List projects with their folders, last active first",
		Example: "  lore project list",
		Args:    noArguments,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			listing, err := a.call.ListProjects(cmd.Context())
			if err != nil {
				return err
			}
			return emit(a, listing, func() { a.writer().ProjectFolders(listing) })
		}),
	}
}

func (a *app) projectMergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge A B",
		Short: "Make one project of two",
		Long: `Merge project A into project B, whose name stays. Give each by a name, a folder or a remote.
The choice is kept in projects.json and travels in exports. lore project split A undoes it.`,
		Example: "  lore project merge ~/old/shop-v1 shop",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usagef("give two projects: the one to merge, and the one to merge it into")
			}
			return nil
		},
		RunE: action(func(cmd *cobra.Command, args []string) error {
			merged, err := a.call.MergeProjects(cmd.Context(), args[0], args[1], func(path string) error {
				return a.confirm("That shares "+path+" on the hub, as the other project is. Merge them?", "that would share "+path+" on the hub; --yes goes ahead")
			})
			if err != nil {
				return err
			}
			return emitBare(a, merged, func() {
				if merged.IsChanged {
					a.say("Merged.\n")
				} else {
					a.say("They are one project already.\n")
				}
				a.writer().ProjectFolders(merged.Listing)
			})
		}),
	}
}

func (a *app) projectSplitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "split A",
		Short: "Undo a merge, or make a folder a project of its own",
		Long: `If A was merged with other projects, undo that. Otherwise make the folder A, with its worktrees, a project
of its own, whatever its remote. A project's name stands for its main folder.`,
		Example: "  lore project split shop-v1\n  lore project split ~/code/shop-experiment",
		Args:    oneArgument("a project or a folder"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			split, err := a.call.SplitProject(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return emitBare(a, split, func() {
				a.say("Split into %s.\n", terminal.Count(len(split.Projects), "project"))
				a.writer().ProjectFolders(split.Listing)
			})
		}),
	}
}
