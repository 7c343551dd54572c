package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"lore/internal/frontend/mcp"
	"lore/internal/upkeep/setup"
)

func (a *app) mcpCommands() []*cobra.Command {
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve lore's tools to an agent, over standard input and output",
		Example: "  claude mcp add lore -- lore mcp",
		Args:    noArguments,
	}
	options := mcp.Options{Tools: mcp.Default, Service: &a.service}
	addChoice(cmd, &options.Tools, "tools", "the set of tools", mcp.Default, mcp.Tomes, mcp.LocalLore)
	isPlugins := cmd.Flags().Bool("plugin", false, "leave to the daemon, if it is set up, the tools that it serves")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.call.Locate(); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		if *isPlugins && setup.UsesDaemon(a.call.Config()) {
			options.Only = mcp.Writing
		}
		a.service.Vectors().Resident = true
		options.Version = cmd.Root().Version
		return mcp.Serve(ctx, options, os.Stdin, os.Stdout)
	})
	return []*cobra.Command{cmd}
}
