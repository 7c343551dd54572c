package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lore"
	"lore/internal/system/config"
)

// Wiring is how lore is connected to Claude Code.
type Wiring struct {
	Installed, Enabled bool
	IsOutdated         bool   // setup's copy of the plugin is another release's
	Binary             string // that the plugin runs, if setup said and it is not this one
	HooksAreOff        bool
	OwnHooks           []string // the events for which the user's settings run lore hook
	HasOwnServer       bool     // the user added lore mcp by hand
	OldClient          string   // the version of Claude Code, if that is too old

	DaemonPort      int
	DaemonIsUnknown bool // to Claude Code

	Predecessors []string // enabled plugins
	Shadow       string   // another program named lore that comes first on the PATH
}

// Inspect changes nothing.
func Inspect(ctx context.Context, cfg *config.Config, binary string) (w Wiring, err error) {
	j, err := newJob(cfg)
	if err != nil {
		return w, err
	}
	w.Installed, err = j.client.hasPlugin()
	if err != nil {
		return w, err
	}
	s, err := j.settings()
	if err != nil {
		return w, err
	}
	entry, err := j.client.server()
	if err != nil {
		return w, err
	}
	w.Enabled, w.HooksAreOff = s.get(place{pluginsKey, pluginID}) == "true", s.get(place{Key: "disableAllHooks"}) == "true"
	w.OldClient = j.client.oldVersion(ctx)
	line, _ := os.ReadFile(j.inState(binaryFile)) // there is none before setup
	recorded := cmp.Or(strings.TrimSpace(string(line)), binary)
	if !sameFile(recorded, binary) {
		w.Binary = recorded
	}
	w.IsOutdated = j.record.Marketplace && !isCurrent(j.inState(marketplaceDir), recorded)
	w.OwnHooks, w.Predecessors, w.Shadow = ownHooks(s), predecessors(s), shadow(ctx, binary)
	w.HasOwnServer = entry != ""
	if j.record.Daemon != nil {
		w.DaemonPort, w.HasOwnServer = j.record.Daemon.Port, false
		w.DaemonIsUnknown = !UsesDaemon(cfg)
	}
	return w, nil
}

func isCurrent(dir, binary string) bool {
	isSame := true
	err := fs.WalkDir(lore.Marketplace(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			want, _ := pluginFile(name, binary, canRunLauncher) // it was just listed
			have, _ := os.ReadFile(filepath.Join(dir, name))
			isSame = isSame && bytes.Equal(have, want)
		}
		return err
	})
	return isSame && err == nil
}

func ownHooks(s *settings) (events []string) {
	runsLore := regexp.MustCompile(`(^|[/\\\s"'])lore(\.exe)?["']?\s+hook\b`)
	for _, event := range s.section("hooks") {
		var groups []struct {
			Hooks []struct {
				Command string
				Args    []string
			}
		}
		_ = json.Unmarshal([]byte(event.value), &groups) // the client passes over what it cannot read, too
		for _, group := range groups {
			for _, hook := range group.Hooks {
				if runsLore.MatchString(hook.Command + " " + strings.Join(hook.Args, " ")) {
					events = append(events, event.key)
				}
			}
		}
	}
	return events
}

func predecessors(s *settings) (plugins []string) {
	for _, m := range s.section(pluginsKey) {
		name, _, _ := strings.Cut(m.key, "@")
		if m.key != pluginID && m.value == "true" && slices.Contains([]string{"lore", "mine", "miner", "locallore"}, name) {
			plugins = append(plugins, m.key)
		}
	}
	return plugins
}
