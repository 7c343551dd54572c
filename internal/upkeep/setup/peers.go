package setup

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"lore/internal/system/config"
	"lore/internal/transcript/agents"
	"lore/internal/transcript/hooking"
)

// A peer is an agent other than Claude Code, with what lore is to be in it.
type peer struct {
	name string
	hooking.Registration
	server launch

	registrant hooking.Registrant
	config     *config.Config
}

// allPeers returns every agent that lore can be registered with, installed or not.
func allPeers(cfg *config.Config, binary string) (peers []peer) {
	adapters := agents.Adapters(cfg) // which adds their own variables to the environment
	server := launch{Command: []string{binary, "mcp"}, Env: map[string]string{}}
	for _, variable := range cfg.Environment { // Codex passes almost none on by itself
		name, value, _ := strings.Cut(variable, "=")
		server.Env[name] = value
	}
	own := *cfg
	own.Environment = nil // an agent's settings add to it, and those variables do not place lore's folders
	for _, adapter := range adapters {
		if registrant, ok := adapter.(hooking.Registrant); ok {
			peers = append(peers, peer{name: adapter.Name(), registrant: registrant, config: &own}.launchedBy(server))
		}
	}
	return peers
}

// launchedBy returns the peer with the lore that a server's entry starts.
func (p peer) launchedBy(server launch) peer {
	hookEnv := maps.Clone(server.Env)
	delete(hookEnv, "HOME") // every agent passes that on to a hook
	command := hooking.Command{Program: server.Command[0], Args: hookArguments(p.name), Env: hookEnv, IsOnWindows: runtime.GOOS == "windows"}
	p.server, p.Registration = server, p.registrant.Registration(p.config, command)
	return p
}

func hookArguments(agent string) []string { return []string{"hook", "--agent", agent} }

func installedPeers(cfg *config.Config, binary string) []peer {
	return slices.DeleteFunc(allPeers(cfg, binary), func(p peer) bool { return !p.isInstalled() })
}

func (p peer) isInstalled() bool {
	isOnPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	return filepath.IsAbs(p.Dir) && (slices.ContainsFunc(p.Programs, isOnPath) || slices.ContainsFunc(p.Signs, exists))
}

func (p peer) serverList() serverList {
	if p.Servers.Form == hooking.TOMLTable {
		return tomlList{}
	}
	return jsonList{p.Servers}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
