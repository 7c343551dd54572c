package cli

import (
	"context"
	"errors"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"lore/internal/frontend/mcp"
	"lore/internal/system/logfile"
	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/setup"
)

func addPortFlag(cmd *cobra.Command, usage string) *uint16 {
	return cmd.Flags().Uint16("port", daemon.DefaultPort, usage)
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Keep the index current, and serve MCP over HTTP",
		Long: `Stay running, keep the index and vectors current as transcripts change, and serve lore's read-only tools
at /mcp to whoever has the token, and the pages of lore web. lore setup --daemon installs this as a service.`,
		Example: "  lore serve --port 0",
		Args:    noSubcommand,
	}
	port := addPortFlag(cmd, "the `port` to listen on, or 0 for any that is free")
	listen := cmd.Flags().String("listen", "", "listen on this `address` and not on loopback, as a container must")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		options := daemon.Options{Host: *listen, Port: int(*port), Version: cmd.Root().Version}
		if host, given, err := net.SplitHostPort(*listen); err == nil {
			number, err := strconv.ParseUint(given, 10, 16)
			if err != nil || cmd.Flags().Changed("port") && uint16(number) != *port {
				return usagef("the port in --listen %s is not a number up to 65535, or not the one in --port", *listen)
			}
			options.Host, options.Port = when(host == "", "0.0.0.0")+host, int(number)
		}
		if err := a.call.LocateState(); err != nil {
			return err
		}
		err := a.serve(cmd.Context(), options)
		// A service has nobody reading its output. A folder that the user deleted is not made again.
		if _, missing := os.Stat(a.call.Config().StateDir); err != nil && missing == nil && !errors.Is(err, daemon.ErrRunning) {
			logfile.Add(a.call.Config().StateDir, "error", "daemon", err.Error())
		}
		return err
	})
	cmd.AddCommand(a.headersCommand(), a.tokenCommand(), a.stopCommand())
	return cmd
}

func (a *app) tokenCommand() *cobra.Command {
	return &cobra.Command{
		Use: "token", Short: "Print the bearer token", Args: noArguments,
		Example: `  curl -H "Authorization: Bearer $(lore serve token)" http://127.0.0.1:8765/statusz`,
		RunE: action(func(*cobra.Command, []string) error {
			if err := a.call.LocateState(); err != nil {
				return err
			}
			token, err := daemon.Token(a.call.Config().StateDir)
			if err != nil {
				return err
			}
			result := struct {
				Token string `json:"token"`
			}{token}
			return emitBare(a, result, func() { a.say("%s", token) })
		}),
	}
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Stop the daemon", Args: noArguments, Example: "  lore serve stop",
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			if err := a.call.LocateState(); err != nil {
				return err
			}
			stopped, err := daemon.Stop(cmd.Context(), a.call.Config().StateDir)
			if err != nil {
				return err
			}
			result := struct {
				Stopped bool `json:"stopped"`
			}{stopped}
			return emitBare(a, result, func() {
				a.say("%s", when(stopped, "Stopped the daemon.")+when(!stopped, "No daemon is running."))
			})
		}),
	}
}

func (a *app) headersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "headers", Short: "Start the daemon if it is down, and print the HTTP headers that it wants", Args: noArguments,
		Long: `Start the daemon if it is down, and print the HTTP headers that it wants, as Claude Code's headersHelper
must. Nothing is printed unless the listener proves that it has the token already.`,
		Example: "  lore serve headers --port 8765",
	}
	port := addPortFlag(cmd, "the daemon's `port`")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.call.LocateState(); err != nil {
			return err
		}
		// The client sends the headers where it was told to, whatever is checked here.
		if url, own := os.Getenv("CLAUDE_CODE_MCP_SERVER_URL"), daemon.URLOf(int(*port))+"/mcp"; url != "" && url != own {
			return errors.New("the token is only for " + own + ", and Claude Code would send it elsewhere; run lore setup --daemon")
		}
		client, err := setup.ReachDaemon(cmd.Context(), a.call.Config(), int(*port))
		if err != nil {
			logfile.Add(a.call.Config().StateDir, "error", "headers helper", err.Error())
			return err
		}
		a.json = true
		return emitBare(a, struct{ Authorization string }{"Bearer " + client.Token}, nil)
	})
	return cmd
}

// logAs returns a function that adds to lore's log under a name.
func (a *app) logAs(name string) func(level, message string) {
	stateDir := a.call.Config().StateDir
	return func(level, message string) { logfile.Add(stateDir, level, name, message) }
}

func (a *app) serve(ctx context.Context, options daemon.Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	log := a.logAs("daemon")
	options.StateDir = a.call.Config().StateDir
	options.Keeper = a.call.Share(log)
	options.Pages = a.pages()
	// Calls under way may finish while the daemon stops.
	tools := mcp.NewHandler(context.WithoutCancel(ctx), mcp.Options{Version: options.Version, Service: &a.service, Keeper: options.Keeper})
	options.MCP, options.Status = tools, tools.Status
	options.Listening = func(l *daemon.Listener) {
		log("info", "listening on "+l.URL()+", version "+options.Version)
		if !l.IsLoopback() {
			a.warn("bound to %s, so other machines may reach this, and nothing is encrypted", l.Addr())
		}
		pages := l.URL() + options.Pages.Invite()
		_ = emitBare(a, struct { // a string always encodes
			URL   string `json:"url"`
			Pages string `json:"pages_url"`
		}{l.URL(), pages}, func() { a.say("listening on %s\npages at %s", l.URL(), pages) })
		_ = a.out.Flush() // nobody may be reading
	}
	err := daemon.Serve(ctx, options)
	if errors.Is(err, daemon.ErrFileReplaced) {
		a.service.AbandonStore()
	}
	if err == nil {
		log("info", "stopped")
	}
	return err
}
