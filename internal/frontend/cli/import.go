package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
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
			result, err := a.call.Import(cmd.Context(), args[0], os.Stdin)
			if err != nil {
				return err
			}
			return emit(a, result, func() { a.renderImported(result) })
		}),
	}
}

func (a *app) renderImported(r ingest.Imported) {
	a.out.Wrap("", plain("Imported "+render.DescribeImport(r)+"."))
	for _, c := range r.Conflicts {
		a.out.Wrap("", terminal.S(terminal.Warning, "Conflict: "),
			plain(fmt.Sprintf("note #%d was changed in both places. The other text is kept as #%d; delete the one that you do not want.", c.ID, c.OtherID)))
	}
	for _, id := range r.Undeleted {
		a.out.Wrap("", terminal.S(terminal.Warning, "Conflict: "), plain(fmt.Sprintf("note #%d was deleted in one place and changed in the other, so it is kept.", id)))
	}
}
