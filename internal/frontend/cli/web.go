package cli

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"lore/internal/answer/session"
	"lore/internal/frontend/terminal"
	"lore/internal/frontend/web"
	"lore/internal/text/redact"
	"lore/internal/upkeep/daemon"
)

func (a *app) webCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Read, search and see your history in a browser",
		Long: `Serve lore's pages on loopback, and open them. The URL that it prints lets one browser in, once. If the
daemon runs and no port is given, it opens the daemon's pages and exits.`,
		Example: "  lore web\n  lore --demo web --port 8080 --no-open",
		Args:    noArguments,
	}
	port := cmd.Flags().Uint16("port", 0, "the `port` to listen on (default any that is free)")
	noOpen := cmd.Flags().Bool("no-open", false, "only print the URL")
	cmd.RunE = action(func(cmd *cobra.Command, _ []string) error {
		if err := a.call.LocateState(); err != nil {
			return err
		}
		if record, isRunning := daemon.Find(a.call.Config().StateDir); isRunning && !cmd.Flags().Changed("port") {
			if client, err := daemon.Dial(cmd.Context(), a.call.Config().StateDir, record.URL); err == nil {
				// The daemon follows what the store has, so this brings it the tomes of a folder with no session.
				if err := a.call.CatchUpWithDocuments(cmd.Context()); err != nil {
					a.warn("the pages may lack this folder's tomes: %v", err)
				}
				url, err := client.Invite(cmd.Context())
				if err != nil {
					return err
				}
				return a.showPages(url, *noOpen)
			}
		}
		return a.servePages(cmd.Context(), int(*port), *noOpen)
	})
	return cmd
}

func (a *app) pages() *daemon.Gate {
	return daemon.NewGate(web.Pages(&a.service), web.Locked())
}

func (a *app) servePages(ctx context.Context, port int, noOpen bool) error {
	listener, err := daemon.Listen(ctx, "", port)
	if err != nil {
		return err
	}
	defer listener.Close()
	// The first index shows its progress here, and not as an empty page.
	dir, _ := a.call.WorkDir() // without one, it has no tomes
	if err := a.call.CatchUpWithDocuments(ctx); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	var keeping sync.WaitGroup
	defer keeping.Wait()
	defer stop()
	keeper := a.call.Share(a.logAs("web"))
	keeper.Dirs = []string{dir}
	keeping.Go(func() { keeper.Run(ctx) })
	keeper.AwaitFirst(ctx)
	gate := a.pages()
	if err := a.showPages(listener.URL()+gate.Invite(), noOpen); err != nil {
		return err
	}
	if terminal.IsTerminal(os.Stderr) {
		a.warn("that link works once; Ctrl-C stops serving")
	}
	return listener.Serve(ctx, gate)
}

func (a *app) showPages(url string, noOpen bool) error {
	err := emitBare(a, struct {
		URL string `json:"url"`
	}{url}, func() { a.say("%s", url) })
	if err != nil {
		return err
	}
	if err := a.out.Flush(); err != nil || noOpen {
		return err
	}
	opener := map[string][]string{"darwin": {"open"}, "windows": {"rundll32", "url.dll,FileProtocolHandler"}}[runtime.GOOS]
	if opener == nil {
		opener = []string{"xdg-open"}
	}
	browser := exec.Command(opener[0], append(opener[1:], url)...)
	if err := browser.Start(); err != nil {
		a.warn("cannot open a browser (%v); open that URL yourself", err)
		return nil
	}
	go func() { _ = browser.Wait() }() // the URL is printed either way
	return nil
}

// exportPage writes a session's page as a file that stands alone.
func (a *app) exportPage(ctx context.Context, view session.View, zoneName string, isShared bool) error {
	zone, err := loadZone(zoneName)
	if err != nil {
		return usageError{err}
	}
	if err := a.call.Locate(); err != nil { // sharing needs to know the home folder
		return err
	}
	return a.writeDocument(isShared, redact.HTML, func(sharing *redact.Sharing) error {
		return web.Export(ctx, a.out, a.call, view, zone, sharing)
	})
}
