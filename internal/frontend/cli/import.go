package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/upkeep/exchange"
	"lore/internal/upkeep/movein"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import PATH",
		Short: "Merge an export, or a database of the graph plugin, into the store",
		Long: `Merge what lore export notes, project or all wrote, or a database of the graph plugin. With -, the
export is read from standard input. Importing twice is the same as once, and an import that fails
changes nothing.`,
		Example: `  lore import lore-snapshot-20260314
  ssh laptop lore export all --output - | lore import -`,
		Args: oneArgument("the export's path"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			if err := a.openAndMoveIn(cmd.Context()); err != nil {
				return err
			}
			path := args[0]
			fill := func(im *ingest.Import) error { return movein.Import(im, path, a.config) }
			if !store.IsDatabase(path) {
				in, err := exchange.Open(path, os.Stdin, a.config.StateDir)
				if err != nil {
					return err
				}
				defer in.Close()
				if fill = in.Into; in.IsGraphPlugins() {
					a.warn("of the graph plugin's export only the notes can be read; for its sessions, import its database")
				}
			} else if store.Recognise(path) == nil {
				return fmt.Errorf("%s is a store of lore's; export it first, with LORE_HOME set to its folder: lore export all", path)
			}
			indexer, done := a.indexer()
			result, err := indexer.Import(cmd.Context(), fill)
			if done(); err != nil {
				return fmt.Errorf("%w\nnothing was imported", err)
			}
			return emit(a, result, func() { a.renderImported(result) })
		}),
	}
}

func (a *app) renderImported(r ingest.Imported) {
	a.out.Wrap("", plain("Imported "+describeImport(r)+"."))
	for _, c := range r.Conflicts {
		a.out.Wrap("", terminal.S(terminal.Warning, "Conflict: "),
			plain(fmt.Sprintf("note #%d was changed in both places. The other text is kept as #%d; delete the one that you do not want.", c.ID, c.OtherID)))
	}
	for _, id := range r.Undeleted {
		a.out.Wrap("", terminal.S(terminal.Warning, "Conflict: "), plain(fmt.Sprintf("note #%d was deleted in one place and changed in the other, so it is kept.", id)))
	}
}

func describeImport(r ingest.Imported) string {
	counted := func(n int, noun, after string) []string {
		if n == 0 {
			return nil
		}
		return []string{terminal.Count(n, noun) + after}
	}
	added := slices.Concat(
		counted(r.Sessions, "session", ""),
		counted(r.Added, "note", when(r.Renumbered > 0, fmt.Sprintf(" (%d renumbered)", r.Renumbered))),
		counted(r.Updated, "changed note", ""),
		counted(len(r.Conflicts), "conflicting edit", ""),
	)
	return strings.Join(slices.Concat(
		[]string{cmp.Or(strings.Join(added, ", "), "nothing new")},
		counted(r.Deleted, "note", " deleted here too"),
		counted(r.SessionsKnown, "session", " here already"),
		counted(r.SessionsIgnored, "session", " left out, as ignored or forgotten"),
		counted(r.Older, "note", " left unchanged, being newer here"),
		counted(r.DeletedHere, "note", " left out, as deleted here"),
	), "; ")
}
