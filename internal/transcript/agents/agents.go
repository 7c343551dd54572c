// Package agents is the list of coding agents whose records lore reads.
package agents

import (
	"lore/internal/config"
	"lore/internal/transcript"
	"lore/internal/transcript/claude"
	"lore/internal/transcript/cursor"
	"lore/internal/transcript/opencode"
)

// Names are the values that --agent takes, with or without a reader.
func Names() []string {
	return []string{"claude", "codex", "gemini", "opencode", "copilot", "cursor", "pi"}
}

// All returns a reader for each agent, looking where cfg says.
func All(cfg *config.Config) []transcript.Agent {
	return []transcript.Agent{
		claude.New(cfg.ClaudeDir, cfg.ClaudeProjects),
		opencode.New(cfg),
		cursor.New(cfg),
	}
}
