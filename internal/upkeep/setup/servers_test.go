package setup

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"lore/internal/system/config"
)

var awkward = launch{[]string{`C:\my "tools"\é<&>\lore`, "mcp"}, map[string]string{"HOME": "/my home"}}

func peerNamed(name string) peer {
	peers := allPeers(&config.Config{}, "/bin/lore")
	return peers[slices.IndexFunc(peers, func(p peer) bool { return p.name == name })]
}

func TestRemovingAServerRestoresTheText(t *testing.T) {
	for agent, texts := range map[string][]string{
		"codex": {
			"", "a = 1", "a = 1\n\n", "# only\n", "a = 1\r\n[b]\r\nc = [\r\n [1], # one\r\n]\r\n",
			"note = '''\n[mcp_servers.lore]\ncommand = 1\n'''\n", "[mcp_servers]\nother = { command = 'x' }\n", "mcp_servers.other.command = 'x'\n",
		},
		"gemini": {
			"{}", `{"a":1}`, "{ // why\r\n\t\"a\": 1\r\n}\r\n", `{"mcpServers": {}}`, "{\"mcpServers\": { // none\n}}", "{} // last",
		},
		"opencode": {"{\n  \"mcp\": {\n    \"other\": {},\n  },\n}\n"},
	} {
		list := peerNamed(agent).serverList()
		for _, text := range texts {
			before, _ := list.read(text)
			added, err := list.put(text, awkward)
			if now, readErr := list.read(added); before.hasServer || err != nil || readErr != nil || !now.equals(awkward) {
				t.Errorf("adding to %q gave %q, %v, %v", text, added, err, readErr)
			}
			if removed, err := list.remove(added, !before.hasSection); err != nil || removed != text {
				t.Errorf("%q came back as %q, %v", text, removed, err)
			}
		}
	}
}

func TestAServerIsFoundAfterItsAgentRewroteTheFile(t *testing.T) {
	const rest = "\n# trusted\n[projects.shop]\ntrust = true\n"
	for _, c := range []struct{ agent, text, option, removed string }{
		{
			"codex", "a = 1\n\n[mcp_servers.\"lore\"]\ncommand = 'old'\nargs = [\n'mcp',\n]\nenabled = false\n\n[mcp_servers.lore.env]\nOLD = 'x'\n" + rest,
			"enabled = false", "a = 1\n" + rest,
		},
		{"gemini", `{"mcpServers": {"a": {} , "lore": {"command": "old", "trust": true}}}`, `"trust": true`, `{"mcpServers": {"a": {} }}`},
	} {
		list := peerNamed(c.agent).serverList()
		updated, err := list.put(c.text, awkward)
		if now, _ := list.read(updated); err != nil || !now.equals(awkward) || !strings.Contains(updated, c.option) {
			t.Errorf("%s: updating gave %q, %v", c.agent, updated, err)
		}
		removed, err := list.remove(c.text, true)
		if err != nil || removed != c.removed || c.agent == "gemini" && !json.Valid([]byte(removed)) {
			t.Errorf("%s: removing gave %q, %v", c.agent, removed, err)
		}
	}
}

func TestAnInlineTableOfServersIsRefused(t *testing.T) {
	if text, err := (tomlList{}).put("mcp_servers = { other = { command = 'x' } }\n", awkward); err == nil {
		t.Errorf("got %q, which Codex cannot parse", text)
	}
}
