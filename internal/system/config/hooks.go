package config

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A Switch is a key of config.json that turns a part of the hooks or the worker off, if it is false.
type Switch string

// The switches. Those up to Compact are the graph plugin's.
const (
	Ingest       Switch = "ingest"
	Mistakes     Switch = "mistakes"
	AutoBackfill Switch = "auto_backfill"
	MoveDetect   Switch = "move_detect"
	Briefing     Switch = "search"
	Burn         Switch = "burn"
	Compact      Switch = "compact"
	Recall       Switch = "recall"
	DeadEnds     Switch = "dead_ends"
	DueNotes     Switch = "due_notes"
	HandBack     Switch = "hand_back"
	PromptRecall Switch = "prompt_recall"
	VaultHooks   Switch = "vault"
	Embedding    Switch = "embed"
	Archiving    Switch = "archive"
)

// MostContext is how many of a hook's characters the client passes on.
const MostContext = 10_000

// The size of the briefing, in characters.
const (
	usualBriefing = 4000
	leastBriefing = 500
)

// PluginSwitches lists the graph plugin's keys, which share the file.
func PluginSwitches() []Switch {
	return []Switch{Ingest, Mistakes, AutoBackfill, MoveDetect, Briefing, Burn, Compact}
}

// IsOn reports whether none of some switches is off.
func (c *Config) IsOn(switches ...Switch) bool {
	return !slices.ContainsFunc(switches, func(s Switch) bool { return slices.Contains(c.off, s) })
}

// Archives reports whether lore keeps exact copies of transcripts.
func (c *Config) Archives() bool { return c.KeepDeleted && c.IsOn(Archiving) }

// applySwitch reports whether key is a switch.
func (c *Config) applySwitch(path, key string, value json.RawMessage) bool {
	s := Switch(strings.ToLower(key))
	if !slices.Contains(append(PluginSwitches(), Recall, DeadEnds, DueNotes, HandBack, PromptRecall, VaultHooks, Embedding, Archiving), s) {
		return false
	}
	switch string(bytes.TrimSpace(value)) {
	case "false":
		c.off = append(c.off, s)
	case "true", "null":
	default:
		c.warn("%s: %q stays on, since only false, with no quotes, turns it off", path, key)
	}
	return true
}

func (c *Config) applyBriefingSize(path string, characters int) {
	c.BriefingChars = max(leastBriefing, min(characters, MostContext))
	if c.BriefingChars != characters {
		c.warn(`%s: "briefing_chars" is taken as %d, since it goes from %d to %d`, path, c.BriefingChars, leastBriefing, MostContext)
	}
}
