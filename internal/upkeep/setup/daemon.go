package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"lore/internal/system/config"
	"lore/internal/system/worker"
	"lore/internal/text/shell"
	"lore/internal/transcript/agents"
	"lore/internal/upkeep/daemon"
)

// serverName is the daemon's in Claude Code. The index knows lore's own results by it.
const serverName = "lore"

// A daemonRecord is what setup has changed for the daemon.
type daemonRecord struct {
	Port     int    `json:"port"`
	Service  string `json:"service,omitempty"`         // its file
	Replaced string `json:"replaced_server,omitempty"` // the user's own server of that name, as JSON
}

// DaemonPort returns the port on which setup installed the daemon, or 0.
func DaemonPort(cfg *config.Config) int {
	var r record
	if readJSON(filepath.Join(cfg.StateDir, recordFile), &r) != nil || r.Daemon == nil {
		return 0
	}
	return r.Daemon.Port
}

// UsesDaemon reports whether Claude Code is still pointed at the daemon that setup installed.
func UsesDaemon(cfg *config.Config) bool {
	port := DaemonPort(cfg)
	if port == 0 {
		return false
	}
	entry, _ := findClient(cfg).server() // tools twice are better than none
	return parseServer(entry).URL == serverAt(cfg, "", port).URL
}

// An httpServer is an entry in Claude Code's list of MCP servers.
type httpServer struct {
	Type   string `json:"type"`
	URL    string `json:"url"`
	Helper string `json:"headersHelper"`
}

const helperArguments = " serve headers --port "

// serverAt gives the helper the variables that place lore's folders, which Claude Code may not have.
func serverAt(cfg *config.Config, binary string, port int) httpServer {
	command := `"` + binary + `"`
	if runtime.GOOS != "windows" {
		command = shell.Quote(binary)
		for _, variable := range cfg.Environment {
			if name, value, _ := strings.Cut(variable, "="); name != "HOME" {
				command = name + "=" + shell.Quote(value) + " " + command
			}
		}
	}
	return httpServer{"http", daemon.URLOf(port) + "/mcp", command + helperArguments + strconv.Itoa(port)}
}

// isDaemonEntry reports whether an entry is one that setup makes.
func isDaemonEntry(entry string) bool {
	return strings.Contains(parseServer(entry).Helper, helperArguments)
}

func parseServer(entry string) (server httpServer) {
	_ = json.Unmarshal([]byte(entry), &server) // any other entry is not the daemon's
	return server
}

func serveArguments(port int) []string { return []string{"serve", "--port", strconv.Itoa(port)} }

// ReachDaemon starts the daemon if it is down: through its service if that works, else by itself.
func ReachDaemon(ctx context.Context, cfg *config.Config, port int) (*daemon.Client, error) {
	return daemon.Reach(ctx, cfg.StateDir, port, func() error {
		s := ownService(cfg)
		if _, err := os.Stat(s.path); err == nil && DaemonPort(cfg) == port && s.run(ctx, s.start) == nil {
			return nil
		}
		_, err := worker.Detach(serveArguments(port)...)
		return err
	})
}

// installDaemon always restarts it, since the binary may have changed under the same name.
func (j *job) installDaemon(ctx context.Context, binary string, port int) error {
	agents.All(j.cfg) // which adds their own variables to the environment
	running, wasRunning := daemon.Find(j.cfg.StateDir)
	if running.URL != daemon.URLOf(port) { // a port that is taken must not cost the daemon that works
		probe, err := daemon.Listen(ctx, "", port)
		if err != nil {
			return err
		}
		port = probe.Port()
		_ = probe.Close() // nothing was sent on it
	}
	if _, err := daemon.Stop(ctx, j.cfg.StateDir); err != nil {
		return err
	}
	entry, err := j.client.server()
	if err != nil {
		return err
	}
	if _, err := daemon.Token(j.cfg.StateDir); err != nil {
		return err
	}
	s := ownService(j.cfg)
	j.record.Daemon = cmp.Or(j.record.Daemon, &daemonRecord{})
	if entry != "" && !isDaemonEntry(entry) {
		j.record.Daemon.Replaced = entry
	}
	j.record.Daemon.Port, j.record.Daemon.Service = port, s.path
	if err := j.saveRecord(); err != nil {
		return err
	}
	if err := j.installService(ctx, s, append([]string{binary}, serveArguments(port)...)); err != nil {
		return err
	}
	if want := serverAt(j.cfg, binary, port); parseServer(entry) != want {
		text, _ := json.Marshal(want) // strings always encode
		if err := j.setServer(ctx, entry, string(text)); err != nil {
			return err
		}
		j.did("Pointed Claude Code at %s.", want.URL)
	}
	if _, err := ReachDaemon(ctx, j.cfg, port); err != nil {
		return err
	}
	j.did("%s the daemon at %s.", map[bool]string{false: "Started", true: "Restarted"}[wasRunning], daemon.URLOf(port))
	return nil
}

func (j *job) installService(ctx context.Context, s service, command []string) error {
	const otherwise = "so the daemon starts when Claude Code connects, and not when you log in"
	if s.path == "" {
		j.warn("lore knows no service manager on this system, %s", otherwise)
		return nil
	}
	wrote, err := ensureFile(s.path, []byte(s.describe(command, j.cfg.Environment)), 0o600)
	if err != nil {
		return err
	}
	if wrote {
		j.did("Wrote %s.", s.path)
	}
	_ = s.run(ctx, s.disable) // launchd must let go of the old one, if there is one
	if err := s.run(ctx, s.enable); err != nil {
		j.warn("the service could not be enabled (%v), %s", err, otherwise)
	}
	return nil
}

// setServer replaces an entry. Either may be empty.
func (j *job) setServer(ctx context.Context, old, entry string) (err error) {
	if old != "" {
		err = j.client.run(ctx, "mcp", "remove", "--scope", "user", serverName)
	}
	if err == nil && entry != "" {
		err = j.client.run(ctx, "mcp", "add-json", "--scope", "user", serverName, entry)
	}
	return err
}

// removeDaemon also stops one that setup did not install, since its store may be about to go.
func (j *job) removeDaemon(ctx context.Context) error {
	entry, err := j.client.server()
	r := j.record.Daemon
	// The record may have been deleted with lore's folder. Another store's daemon names its own.
	helper := parseServer(entry).Helper
	if r == nil && isDaemonEntry(entry) && (!strings.Contains(helper, "LORE_HOME=") || strings.Contains(helper, "LORE_HOME="+shell.Quote(j.cfg.StateDir)+" ")) {
		r = &daemonRecord{Service: ownService(j.cfg).path}
	}
	if r != nil {
		if err == nil && (isDaemonEntry(entry) || entry == "" && r.Replaced != "") {
			if err = j.setServer(ctx, entry, r.Replaced); err == nil {
				j.did("Took the daemon out of Claude Code's MCP servers.")
			}
		}
		// The service goes even if Claude Code's settings could not be changed.
		serviceErr := j.removeService(ctx, r.Service)
		if err := cmp.Or(err, serviceErr); err != nil {
			return err
		}
	}
	if j.record.Daemon != nil {
		j.record.Daemon = nil
		if err := j.saveRecord(); err != nil {
			return err
		}
	}
	stopped, err := daemon.Stop(ctx, j.cfg.StateDir)
	if stopped {
		j.did("Stopped the daemon.")
	}
	return err
}

func (j *job) removeService(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	s := ownService(j.cfg)
	_ = s.run(ctx, s.disable) // it may never have been enabled
	if err := os.Remove(path); err != nil {
		return err
	}
	_ = s.run(ctx, s.after)
	j.did("Removed %s.", path)
	return nil
}
