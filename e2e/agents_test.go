//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	wombatPrompt = "Set up the wombat tariff"
	wombatReply  = "The wombat tariff now comes from rate.txt."
)

// An otherAgent is a real client besides Claude Code, and how to drive it.
type otherAgent struct {
	program          string
	args, env        []string
	config, settings string // a file in the home, and the user's own text in it
	api              interface {
		http.Handler
		take() []string
	}
}

// withAgent runs the test again in a namespace that has only loopback. $LORE_AGENTS is the
// folder in which npm installed @openai/codex, @google/gemini-cli and opencode-ai.
func withAgent(t *testing.T, describe func(c client, url string) otherAgent) {
	t.Helper()
	installed := os.Getenv("LORE_AGENTS")
	if installed == "" {
		t.Skip("LORE_AGENTS is not set")
	}
	if os.Getenv(builtVariable) == "" {
		rerunOffline(t)
		return
	}
	c := client{home: home{T: t, dir: filepath.Join(t.TempDir(), "my home")}}
	server := httptest.NewUnstartedServer(nil)
	agent := describe(c, "http://"+server.Listener.Addr().String())
	server.Config.Handler = agent.api
	server.Start()
	defer server.Close()

	node, err := exec.LookPath("node")
	c.check(err)
	for _, dir := range []string{"shop", "tmp", "bin", "old/projects/shop", filepath.Dir(agent.config)} {
		c.check(os.MkdirAll(c.path(dir), 0o700))
	}
	c.check(os.Symlink(node, c.path("bin/node")))
	c.check(os.Symlink(filepath.Join(installed, "node_modules/.bin", agent.program), c.path("bin/"+agent.program)))
	c.check(os.WriteFile(c.path(agent.config), []byte(agent.settings), 0o600))
	c.env = append([]string{"HOME=" + c.dir, "PATH=" + c.path("bin") + ":/usr/bin:/bin", "TMPDIR=" + c.path("tmp")}, agent.env...)
	defer c.settle()

	// Only setup is told where this history is, so the search finds it only if the variable was passed on.
	earlier := fmt.Sprintf(`{"type":"user","uuid":"u1","sessionId":"earlier","cwd":%q,"timestamp":"2026-01-05T10:00:00Z",`+
		`"message":{"role":"user","content":"The wombat tariff was agreed in Hobart"}}`+"\n", c.path("shop"))
	c.check(os.WriteFile(c.path("old/projects/shop/earlier.jsonl"), []byte(earlier), 0o600))
	user := home{T: t, dir: c.dir, env: append([]string{"CLAUDE_CONFIG_DIR=" + c.path("old")}, c.env...)}
	user.lore("setup", "--yes", "--no-model")

	c.exec(agent.program, agent.args...)
	requests := strings.Join(agent.api.take(), "\n")
	c.expect("the conversation", requests, "lore-recall", "rate.txt: No such file", "agreed in Hobart")
	equal(c.home, "the file that it wrote", c.run("cat", "shop/rate.txt"), "seven percent\n")
	if list := agent.servers(c); !strings.Contains(list, binary) {
		t.Errorf("lore is not listed:\n%s", list)
	}

	c.settle()
	user.lore("uninstall", "--yes")
	equal(c.home, "the configuration", c.run("cat", agent.config), agent.settings)
	if list := agent.servers(c); strings.Contains(list, binary) {
		t.Errorf("lore is still listed:\n%s", list)
	}
	c.exec(agent.program, agent.args...)
	if after := agent.api.take(); len(after) == 0 || strings.Contains(strings.Join(after, "\n"), "lore-recall") {
		t.Errorf("the skill is still loaded, or there was no request (%d)", len(after))
	}
}

func (a otherAgent) servers(c client) string {
	c.Helper()
	cmd := c.command(c.path("bin/"+a.program), "mcp", "list")
	cmd.Dir = c.path("shop")
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.Fatalf("%s mcp list: %v\n%s", a.program, err, out)
	}
	return string(out)
}

func wombatScript(check, write turn, search string) []turn {
	return []turn{check, write, check, {tool: search, input: map[string]any{"query": "wombat"}}, {text: wombatReply}}
}

func TestOtherAgentCodex(t *testing.T) {
	withAgent(t, func(_ client, url string) otherAgent {
		return otherAgent{
			program: "codex", args: []string{"exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", wombatPrompt},
			env: []string{"SCRIPTED_KEY=made-up"}, config: ".codex/config.toml",
			settings: "model = 'gpt-5.5' # mine\nmodel_provider = 'scripted'\n\n[model_providers.scripted]\nname = 'scripted'\n" +
				"base_url = '" + url + "/v1'\nenv_key = 'SCRIPTED_KEY'\n",
			api: &otherAPI{script: wombatScript(
				turn{tool: "exec_command", input: map[string]any{"cmd": "cat rate.txt"}},
				turn{tool: "apply_patch", text: "*** Begin Patch\n*** Add File: rate.txt\n+seven percent\n*** End Patch\n"}, "mcp__lore.search")},
		}
	})
}

func TestOtherAgentGemini(t *testing.T) {
	withAgent(t, func(c client, url string) otherAgent {
		c.check(os.MkdirAll(c.path(".gemini"), 0o700))
		c.check(os.WriteFile(c.path(".gemini/trustedFolders.json"), fmt.Appendf(nil, `{%q: "TRUST_FOLDER"}`, c.path("shop")), 0o600))
		return otherAgent{
			program: "gemini", args: []string{"--model", "gemini-2.5-pro", "--yolo", "--prompt", wombatPrompt},
			env: []string{"GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL=" + url}, config: ".gemini/settings.json",
			settings: "{\n  // mine\n" + `  "security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}` + "\n}\n",
			api: &otherAPI{script: wombatScript(
				turn{tool: "run_shell_command", input: map[string]any{"command": "cat rate.txt"}},
				turn{tool: "write_file", input: map[string]any{"file_path": c.path("shop/rate.txt"), "content": "seven percent\n"}}, "mcp_lore_search")},
		}
	})
}

func TestOtherAgentOpenCode(t *testing.T) {
	withAgent(t, func(c client, url string) otherAgent {
		return otherAgent{
			program: "opencode", args: []string{"run", "--model", "anthropic/claude-sonnet-4-6", "--title", "Tariff", wombatPrompt},
			env:    []string{"ANTHROPIC_API_KEY=made-up", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"},
			config: ".config/opencode/opencode.jsonc",
			settings: "{\n  // mine\n" + `  "$schema": "https://opencode.ai/config.json",` +
				"\n" + `  "provider": {"anthropic": {"options": {"baseURL": "` + url + `/v1"}}},` + "\n}\n",
			api: &scriptedAPI{scripts: map[string][]turn{wombatPrompt: wombatScript(
				turn{tool: "bash", input: map[string]any{"command": "cat rate.txt", "description": "Show the rate"}},
				turn{tool: "write", input: map[string]any{"filePath": c.path("shop/rate.txt"), "content": "seven percent\n"}}, "lore_search")}},
		}
	})
}
