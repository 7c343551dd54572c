//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLibrarianIsToldWhereTheVaultIs(t *testing.T) {
	scripts := func(string) map[string][]turn {
		ask := map[string]any{"description": "Ask", "prompt": "why the tariff", "subagent_type": "lore:lore-librarian", "run_in_background": false}
		return map[string][]turn{"ask the librarian": {{tool: "Agent", input: ask}, {text: "Asked."}}, "why the tariff": {{text: "It does not say."}}}
	}
	offline(t, scripts, func(c client) {
		c.lore("init", "my notes", "--yes")
		c.env = append(c.env, "LORE_VAULT="+c.path("my notes"))
		requests := c.converse("Please ask the librarian", "--plugin-dir", repository(t)+"/plugin")
		c.expect("the librarian's request", requests[1], "You answer from a vault", "The lore vault is the folder "+c.path("my notes"))
	})
}

func TestAClientThatDropsAHooksArguments(t *testing.T) {
	old := needed(t, "LORE_OLD_CLAUDE", "the executable of a Claude Code before 2.1.139")
	scripts := func(string) map[string][]turn {
		return map[string][]turn{"show the dashboard": {{tool: "Bash", input: map[string]any{"command": "echo root=${CLAUDE_PLUGIN_ROOT:-none}"}}, {text: "Shown."}}}
	}
	offline(t, scripts, func(c client) {
		c.check(os.Remove(c.path("bin/claude")))
		c.check(os.Symlink(old, c.path("bin/claude")))
		plugin := filepath.Join(t.TempDir(), "plugin") // with no space in its path
		c.run("cp", "-R", repository(t)+"/plugin", plugin)
		c.lore("remember", "todo: feed the quokka", "--project", c.path("shop"))
		c.appendPrompt("p", "u", "an earlier session")
		const dashboard = "LIFETIME:"
		c.expect("the dashboard", c.lore(), dashboard)
		requests := strings.Join(c.converse("Please show the dashboard", "--plugin-dir", plugin), "\n")
		c.expect("the requests", requests, "# lore: shop", "feed the quokka", "root=none")
		if strings.Contains(requests, dashboard) {
			t.Error("the dashboard is in the prompt")
		}
		c.expect("the doctor's advice", c.lore("doctor"), "2.1.139 or later")
	})
}
