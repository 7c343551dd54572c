package doctor

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"path/filepath"
	"strings"

	"lore/internal/upkeep/daemon"
	"lore/internal/upkeep/setup"
)

// DaemonCheck names the checks of the daemon.
const DaemonCheck = "daemon"

func (e *exam) checkWiring(ctx context.Context) {
	w, err := setup.Inspect(ctx, e.config, e.Binary)
	e.run("plugin", func() string {
		if err != nil {
			e.problem("mend that file", "%s", cause(err))
			return ""
		}
		return e.checkPlugin(w)
	})
	e.checkPeers()
	e.run("predecessors", func() string {
		for _, plugin := range w.Predecessors {
			e.problem("claude plugin disable "+plugin, "the plugin %s, which lore replaces, is still enabled", plugin)
		}
		if w.Shadow != "" {
			e.problem("remove it, or put "+filepath.Dir(e.Binary)+" before it on the PATH", "%s is another program named lore, and comes first", w.Shadow)
		}
		if err != nil {
			return ""
		}
		return "none is enabled, or in the way"
	})
	e.run(DaemonCheck, func() string { return e.checkDaemon(ctx, w) })
}

func (e *exam) checkPlugin(w setup.Wiring) string {
	const again = "lore setup"
	isOn := w.Installed && w.Enabled
	switch {
	case !isOn && len(w.OwnHooks) > 0:
	case !w.Installed:
		e.advise(again, "it is not installed, so Claude Code has no hooks or skills of lore's")
	case !w.Enabled:
		e.advise(again, "it is installed, but not enabled")
	case w.IsOutdated:
		e.problem(again, "it is another release's")
	case w.Binary != "":
		e.problem(again, "it runs %s, and not this program", w.Binary)
	}
	if w.OldClient != "" {
		e.advise("claude update", "%s", setup.DescribeOldClient(w.OldClient))
	}
	seen := map[string]bool{}
	var twice []string
	for _, event := range w.OwnHooks {
		if isOn && !seen[event] || !isOn && seen[event] {
			twice = append(twice, event)
		}
		seen[event] = true
	}
	if len(twice) > 0 {
		e.problem(`take the extra lore hook out of "hooks" in Claude Code's settings.json`, "hooks run twice for %s", strings.Join(twice, ", "))
	}
	if isOn && w.HasOwnServer {
		e.problem("claude mcp remove --scope user lore", "an MCP server named lore is set up beside the plugin's, so tools appear twice")
	}
	if w.HooksAreOff && (isOn || len(w.OwnHooks) > 0) {
		e.problem("take disableAllHooks out of Claude Code's settings.json", "all hooks are switched off")
	}
	if !isOn {
		return "not used; hooks are wired once in Claude Code's settings"
	}
	return "enabled, with its hooks wired once"
}

func (e *exam) checkDaemon(ctx context.Context, w setup.Wiring) string {
	const restart = "lore setup --daemon; or lore serve stop, and start it again"
	if w.DaemonIsUnknown {
		e.problem("lore setup --daemon", "Claude Code is no longer pointed at it")
	}
	record, isRunning := daemon.Find(e.config.StateDir)
	if !isRunning {
		if w.DaemonPort == 0 {
			return ""
		}
		if _, err := daemon.Dial(ctx, e.config.StateDir, daemon.URLOf(w.DaemonPort)); !errors.Is(err, daemon.ErrDown) {
			owner, _, _ := strings.Cut(daemon.LikelyOwner(ctx, "127.0.0.1", w.DaemonPort), ";")
			e.problem("stop that, or move the daemon with lore setup --daemon --port N", "it is not running, and its port %d is taken %s",
				w.DaemonPort, owner)
		} else {
			e.advise("lore setup --daemon, or start Claude Code; lore logs says why it stopped", "it is installed, but not running")
		}
		return ""
	}
	client, err := daemon.Dial(ctx, e.config.StateDir, record.URL)
	var status daemon.Status
	if err == nil {
		status, err = client.Status(ctx)
	}
	if err != nil {
		e.problem(restart, "%v", err)
		return ""
	}
	if record.IsOutdated() {
		e.problem(restart, "it still runs an older lore, and must be restarted")
	} else if record.Version != e.Version {
		e.problem(restart, "it runs version %s, and this is %s", record.Version, e.Version)
	}
	if w.DaemonPort != 0 && record.URL != daemon.URLOf(w.DaemonPort) {
		e.problem(restart, "it listens at %s, and Claude Code looks on port %d", record.URL, w.DaemonPort)
	}
	if address, err := netip.ParseAddrPort(status.Address); err != nil || !address.Addr().IsLoopback() {
		e.advise("leave --listen out, unless this is a container that publishes its port on loopback", "it is bound to %s, which is not loopback", status.Address)
	}
	if status.Error != "" {
		e.problem("mend that, and it tries again by itself", "its last refresh failed: %s", status.Error)
	}
	if status.Polling {
		e.advise("lore logs says why; on Linux, raise fs.inotify.max_user_watches and restart it", "it polls for changes, so it sees them later")
	}
	e.checkGuards(ctx, client)
	return record.URL + " is on loopback, wants its token, and refuses a foreign Host and Origin"
}

func (e *exam) checkGuards(ctx context.Context, client *daemon.Client) {
	for _, probe := range []struct {
		what, header, value string
		hasToken            bool
		want                int
	}{
		{"no token", "Accept", "*/*", false, http.StatusUnauthorized},
		{"a wrong token", "Authorization", "Bearer wrong", false, http.StatusUnauthorized},
		{"a foreign Host", "Host", "example.com", true, http.StatusMisdirectedRequest},
		{"a foreign Origin", "Origin", "http://example.com", true, http.StatusForbidden},
	} {
		for _, route := range []string{"/mcp", "/statusz"} {
			if got, err := client.Probe(ctx, route, probe.hasToken, probe.header, probe.value); err != nil {
				e.problem("run lore doctor again", "%v", err)
			} else if got != probe.want {
				e.problem("lore serve stop, and report this", "%s answers %s with %d, and not %d", route, probe.what, got, probe.want)
			}
		}
	}
}
