package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"lore/internal/answer/search"
	"lore/internal/frontend/render"
	"lore/internal/service"
)

func (a *app) fixesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fixes [flags] [--] [ERROR TEXT...]",
		Short: "Find how an error like this one was fixed before",
		Long: `Find commands that failed with an error like this one and later passed, and show what the agent
said of the cause and the likeliest cure. Paths, numbers and hashes are ignored. With -, the error
is read from standard input; with none, the newest fixes are listed.`,
		Example: `  lore fixes "cannot find module"
  go test ./... 2>&1 | lore fixes -`,
	}
	takesAnyText(cmd)
	filters, limit := addFilterFlags(cmd), a.addListLimit(cmd, "fixes", service.UsualFixes)
	cmd.Flags().BoolVar(&a.full, "full", false, "show every step, and the whole of each diff")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		text := strings.Join(args, " ")
		if len(text) > search.MaxQuery {
			return usagef("the error is %d bytes long, and the limit is 8 KiB; give it on standard input, with -", len(text))
		}
		text, err := orStandardInput(text)
		if err != nil {
			return err
		}
		if len(args) > 0 && strings.TrimSpace(text) == "" {
			return usagef("the error's text is empty")
		}
		return show(a, cmd, service.Fixes(text), filters, limit(), (*render.Writer).Fixes)
	})
	return cmd
}
