package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lore/internal/system/config"
	"lore/internal/system/textfile"
)

// A client is Claude Code. Its lists of plugins are read here, but only it writes them.
type client struct {
	program string // empty if it is not on the PATH
	plugins string // the folder of those lists
	state   string // the file that lists its MCP servers
}

func findClient(cfg *config.Config) client {
	c := client{plugins: filepath.Join(cfg.ClaudeDir, "plugins"), state: cfg.ClaudeState}
	if program, err := exec.LookPath("claude"); err == nil {
		c.program = program
	}
	return c
}

// marketplace returns the folder of the marketplace named lore, or "".
func (c client) marketplace() (string, error) {
	var known map[string]struct {
		Location string `json:"installLocation"`
	}
	err := readJSON(filepath.Join(c.plugins, "known_marketplaces.json"), &known)
	return known[marketplaceName].Location, err
}

// hasPlugin reports whether the plugin is installed for the user, not only for some project.
func (c client) hasPlugin() (bool, error) {
	type installation struct {
		Scope string `json:"scope"`
	}
	var installed struct {
		Plugins map[string][]installation `json:"plugins"`
	}
	err := readJSON(filepath.Join(c.plugins, "installed_plugins.json"), &installed)
	return slices.Contains(installed.Plugins[pluginID], installation{"user"}), err
}

// server returns the user's MCP server of lore's name, as JSON, or "".
func (c client) server() (string, error) {
	const mostMiB = 256 // older clients kept every prompt there
	data, err := textfile.ReadBytes(c.state, mostMiB)
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", c.state, err)
	}
	var state struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if err := textfile.DecodeJSON(string(data), &state); err != nil {
		return "", fmt.Errorf("%s: %w", c.state, err)
	}
	return string(state.Servers[serverName]), nil
}

func (c client) run(ctx context.Context, args ...string) error {
	if c.program == "" {
		return errors.New("claude is not on the PATH, and lore needs it to change Claude Code's settings")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("claude %s: %w\n%s", strings.Join(args[:2], " "), err, output)
	}
	return nil
}

// runClient runs claude plugin with args. The client rewrites the whole settings file in a
// layout of its own, so the user's is put back with only the two sections that are its to change.
func (j *job) runClient(ctx context.Context, args ...string) error {
	before, err := j.settings()
	if err != nil {
		return err
	}
	if err := j.client.run(ctx, append([]string{"plugin"}, args...)...); err != nil {
		return err
	}
	after, err := j.settings()
	if err != nil || slices.Equal(before.top, after.top) {
		return err
	}
	for _, key := range []string{marketplacesKey, pluginsKey} {
		before.top = before.top.with(key, after.top.get(key))
	}
	return before.save()
}
