package ingest

import (
	"slices"
	"strings"

	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// What lore tells an agent comes back in the transcript. Indexing it would make every
// answer a hit for the next question, so its blocks are stripped, and this file recognises its calls.

// isOwnCall reports whether a call is to one of lore's MCP tools, or runs lore.
func isOwnCall(m *transcript.Message) bool {
	if m.Call.Action == transcript.Shell {
		return strings.Contains(m.Text, "lore") && runsLore(m.Text)
	}
	if m.Call.Name == "execute" && strings.Contains(m.Text, "tools.lore.") { // OpenCode 2 calls them from a script
		return true
	}
	// Each agent has its own way to join a server's name to its tool's.
	return slices.ContainsFunc([]string{"mcp__lore__", "mcp__plugin_lore_", "mcp_lore_", "mcp_user-lore_", "mcp-user-lore-", "user-lore-", "lore__", "lore_", "lore-", "lore."},
		func(prefix string) bool { return strings.HasPrefix(m.Call.Name, prefix) }) || strings.Contains(m.Call.Name, "__locallore_")
}

func runsLore(script string) bool {
	for program, args := range shell.Commands(script) {
		if program == "lore" || program == "go" && len(args) > 1 && args[0] == "run" && strings.HasSuffix(args[1], "cmd/lore") {
			return true
		}
	}
	return false
}
