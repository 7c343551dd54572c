//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func poolScripts(project string) map[string][]turn {
	file := project + "/pool.conf"
	read := turn{tool: "Read", input: map[string]any{"file_path": file}}
	edit := func(before, after string) turn {
		return turn{tool: "Edit", input: map[string]any{"file_path": file, "old_string": before, "new_string": after}}
	}
	check := turn{tool: "Bash", input: map[string]any{"command": "sh check.sh"}}
	return map[string][]turn{
		"pool starves": {read, edit("size = 5", "size = 500"), check, edit("size = 500", "size = 5"), check, {text: "A larger pool runs out of sockets."}},
		"starving":     {read, edit("size = 5\n", "size = 500\n"), {text: "Raised."}},
		"TEXT ONLY":    {{text: "<summary>The vendor folder must never be touched.</summary>"}},
	}
}

func TestTheRealClientIsWarnedRemindedAndHandedBack(t *testing.T) {
	offline(t, poolScripts, func(c client) {
		plugin := []string{"--plugin-dir", repository(t) + "/plugin"}
		c.write("shop/pool.conf", "size = 5\n")
		c.write("shop/check.sh", "! grep -q 500 pool.conf || { echo 'error: out of sockets'; exit 1; }\n")
		c.converse("The database pool starves under heavy load. Never touch the vendor folder. Always keep the wombat flag.", plugin...)
		first := c.sqlite("SELECT session_id FROM sessions")

		second := c.converse("Why is the database pool starving under load?", plugin...)
		c.expect("the request with the prompt", second[0], "The user said: The database pool starves", "The agent concluded: A larger pool runs out of sockets.",
			"Do not take this as current: undone on", "lore session show "+first[:8])
		c.expect("the briefing", second[0], "## The last work here", "Stopped at: A larger pool", "## Tried in the files being changed, and undone")
		c.expect("the request after the edit", second[len(second)-1], "Much the same edit to pool.conf", "failed with: error: out of sockets")
		equal(c.home, "the file, whose edit was not blocked", c.files("shop")["pool.conf"], "size = 500\n")

		delete(c.api.scripts, "pool starves")
		c.converse("/compact", append(plugin, "--resume", first)...)
		after := c.converse("Say nothing", append(plugin, "--resume", first)...)[0]
		_, handedBack, _ := strings.Cut(after, "before it was compacted")
		handedBack, _, _ = strings.Cut(handedBack, "/lore-recall")
		c.expect("the hand-back", handedBack, "Always keep the wombat flag.", "undone in pool.conf: size = 500", "sh check.sh")
		if strings.Contains(handedBack, "vendor") {
			t.Errorf("it repeats the summary: %s", handedBack)
		}

		if echoes := c.sqlite("SELECT text FROM whole_message WHERE text || output LIKE '%Quoted from earlier%' OR text || output LIKE '%Much the same%'"); echoes != "" {
			t.Errorf("lore's own text is in the index: %s", echoes)
		}
		c.expect("the status", c.lore("status"), "dead ends      1 time", "hand back      1 time", "prompt recall  1 time")
	})
}
