// Package agents is the list of coding agents whose records lore reads.
package agents

import (
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/aider"
	"lore/internal/transcript/claude"
	"lore/internal/transcript/cline"
	"lore/internal/transcript/codex"
	"lore/internal/transcript/copilot"
	"lore/internal/transcript/cursor"
	"lore/internal/transcript/droid"
	"lore/internal/transcript/gemini"
	"lore/internal/transcript/goose"
	"lore/internal/transcript/hooking"
	"lore/internal/transcript/kilo"
	"lore/internal/transcript/kimi"
	"lore/internal/transcript/opencode"
	"lore/internal/transcript/pi"
	"lore/internal/transcript/qwen"
	"lore/internal/transcript/roo"
	"lore/internal/transcript/vscode"
	"lore/internal/transcript/zed"
)

// Names are the values that --agent takes.
func Names() (names []string) {
	for _, agent := range All(&config.Config{}) {
		names = append(names, agent.Name())
	}
	return names
}

// Adapters returns those agents that run hooks. The first is Claude Code.
func Adapters(cfg *config.Config) (adapters []hooking.Adapter) {
	for _, agent := range All(cfg) {
		if adapter, ok := agent.(hooking.Adapter); ok {
			adapters = append(adapters, adapter)
		}
	}
	return adapters
}

// All returns a reader for each agent, looking where cfg says.
func All(cfg *config.Config) []transcript.Agent {
	return []transcript.Agent{
		claude.New(cfg.ClaudeDir, cfg.ClaudeProjects),
		codex.New(cfg),
		gemini.New(cfg),
		opencode.New(cfg),
		copilot.New(cfg),
		cursor.New(cfg),
		pi.New(cfg),
		vscode.New(cfg),
		cline.New(cfg),
		roo.New(cfg),
		kilo.New(cfg),
		qwen.New(cfg),
		goose.New(cfg),
		kimi.New(cfg),
		droid.New(cfg),
		zed.New(cfg),
		aider.New(cfg),
	}
}
