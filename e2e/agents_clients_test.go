//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// An otherAgent is a real client besides Claude Code, and how to drive it.
type otherAgent struct {
	name    string // lore's for it
	program string // a pattern, below $LORE_AGENTS
	args    []string
	env     []string
	files   map[string]string // the user's own settings, by their paths in the home

	run    func(command string) turn
	write  func(path, content string) turn
	edit   func(path, before, after string) turn
	search turn // with lore's tool, for "tariff"

	// approve does what setup leaves to the user.
	approve func(agentHome, otherAgent)
}

type arguments = map[string]any

// otherAgents describes each client, with url as its model's API and shop as the project.
func otherAgents(url, shop string) map[string]otherAgent {
	runs := func(tool, key string) func(string) turn {
		return func(command string) turn { return turn{tool: tool, input: arguments{key: command}} }
	}
	describesAndRuns := func(tool string) func(string) turn {
		return func(command string) turn {
			return turn{tool: tool, input: arguments{"command": command, "description": "Check"}}
		}
	}
	writes := func(tool, pathKey, contentKey string) func(string, string) turn {
		return func(path, content string) turn {
			return turn{tool: tool, input: arguments{pathKey: filepath.Join(shop, path), contentKey: content}}
		}
	}
	edits := func(tool, pathKey, beforeKey, afterKey string) func(string, string, string) turn {
		return func(path, before, after string) turn {
			return turn{tool: tool, input: arguments{pathKey: filepath.Join(shop, path), beforeKey: before, afterKey: after}}
		}
	}
	searches := func(tool string) turn { return turn{tool: tool, input: arguments{"query": "tariff"}} }
	patch := func(body string) turn {
		return turn{tool: "apply_patch", text: "*** Begin Patch\n" + body + "\n*** End Patch\n"}
	}
	openCodeEnv := []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"}
	openCodeFiles := map[string]string{".config/opencode/opencode.jsonc": `{
  // mine
  "$schema": "https://opencode.ai/config.json",
  "model": "scripted/claude-sonnet-4-6",
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "` + url + `/v1", "apiKey": "made-up"}, "models": {"claude-sonnet-4-6": {}},
  }},
}
`}

	return map[string]otherAgent{
		"codex": {
			name: "codex", program: "codex/node_modules/.bin/codex", env: []string{"SCRIPTED_KEY=made-up"},
			args: []string{"exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"},
			files: map[string]string{".codex/config.toml": "model = 'gpt-5.5' # mine\nmodel_provider = 'scripted'\n\n" +
				"[model_providers.scripted]\nname = 'scripted'\nbase_url = '" + url + "/v1'\nenv_key = 'SCRIPTED_KEY'\n"},
			run: runs("exec_command", "cmd"),
			write: func(path, content string) turn {
				return patch("*** Add File: " + path + "\n+" + strings.TrimSpace(content))
			},
			edit: func(path, before, after string) turn {
				return patch("*** Update File: " + path + "\n@@\n-" + before + "\n+" + after)
			},
			search: searches("mcp__lore.search"), approve: approveCodexHooks,
		},
		"gemini": {
			name: "gemini", program: "gemini/node_modules/.bin/gemini", args: []string{"--model", "gemini-2.5-pro", "--yolo", "--prompt"},
			env: []string{"GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL=" + url},
			files: map[string]string{
				".gemini/settings.json": "{\n  // mine\n" +
					`  "security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}` + "\n}\n",
				".gemini/trustedFolders.json": fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, shop),
			},
			run: runs("run_shell_command", "command"), write: writes("write_file", "file_path", "content"),
			edit: func(path, before, after string) turn {
				t := edits("replace", "file_path", "old_string", "new_string")(path, before, after)
				t.input["instruction"] = "Change the size"
				return t
			},
			search: searches("mcp_lore_search"),
		},
		"opencode": {
			name: "opencode", program: "opencode/node_modules/opencode-linux-*[0-9]/bin/opencode", args: []string{"run"},
			env: openCodeEnv, files: openCodeFiles,
			run: describesAndRuns("bash"), write: writes("write", "filePath", "content"), edit: edits("edit", "filePath", "oldString", "newString"),
			search: searches("lore_search"),
		},
		"opencode2": {
			name: "opencode", program: "opencode2/node_modules/@opencode/cli-linux-*[0-9]/bin/opencode*", args: []string{"run", "--standalone", "--auto"},
			env: openCodeEnv, files: openCodeFiles,
			run: runs("shell", "command"), write: writes("write", "path", "content"), edit: edits("edit", "path", "oldString", "newString"),
			search: turn{tool: "execute", input: arguments{"code": `return await tools.lore.search({query: "tariff"})`}},
		},
		"qwen": {
			name: "qwen", program: "qwen/node_modules/.bin/qwen", args: []string{"--yolo", "--prompt"},
			env:   []string{"QWEN_USAGE_STATISTICS_ENABLED=0", "OPENAI_API_KEY=made-up", "OPENAI_BASE_URL=" + url + "/v1", "OPENAI_MODEL=gpt-4.1"},
			files: map[string]string{".qwen/settings.json": `{"$version": 4, "security": {"auth": {"selectedType": "openai"}}}` + "\n"},
			run:   runs("run_shell_command", "command"), write: writes("write_file", "file_path", "content"),
			edit: edits("edit", "file_path", "old_string", "new_string"), search: searches("mcp__lore__search"),
		},
		"copilot": {
			name: "copilot", program: "copilot/node_modules/.bin/copilot", args: []string{"--allow-all", "--prompt"},
			env: []string{"COPILOT_ALLOW_ALL=true", "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1",
				"COPILOT_PROVIDER_TYPE=openai", "COPILOT_MODEL=gpt-4.1"},
			run: describesAndRuns("bash"), write: writes("create", "path", "file_text"), edit: edits("edit", "path", "old_str", "new_str"),
			search: searches("lore-search"),
		},
		"pi": {
			name: "pi", program: "pi/node_modules/.bin/pi", args: []string{"--provider", "scripted", "--model", "gpt-4.1", "--print"},
			env: []string{"PI_OFFLINE=1"},
			files: map[string]string{".pi/agent/models.json": `{"providers": {"scripted": {"baseUrl": "` + url +
				`/v1", "api": "openai-completions", "apiKey": "made-up", "models": [{"id": "gpt-4.1"}]}}}` + "\n"},
			run: runs("bash", "command"), write: writes("write", "path", "content"),
			edit: func(path, before, after string) turn {
				return turn{tool: "edit", input: arguments{"path": path, "edits": []arguments{{"oldText": before, "newText": after}}}}
			},
			search: searches("mcp__lore__search"),
		},
	}
}

// approveCodexHooks saves what /hooks would, with the hashes that Codex gives for its hooks.
func approveCodexHooks(h agentHome, codex otherAgent) {
	h.Helper()
	h.expect("doctor, before the approval,", h.doctor(), "type /hooks in Codex")
	server := h.commandOf(codex, "app-server")
	requests, err := server.StdinPipe()
	h.check(err)
	replies, err := server.StdoutPipe()
	h.check(err)
	h.check(server.Start())
	fmt.Fprintf(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`+"\n"+
		`{"method":"initialized"}`+"\n"+`{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}`+"\n", h.path("shop"))
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for lines := bufio.NewScanner(replies); reply.ID != 2 && lines.Scan(); {
		h.check(json.Unmarshal(lines.Bytes(), &reply))
	}
	h.check(requests.Close())
	h.check(server.Wait())

	approvals := ""
	for _, hook := range reply.Result.Data[0].Hooks {
		approvals += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	h.write(".codex/config.toml", h.run("cat", ".codex/config.toml")+approvals)
	codex.files[".codex/config.toml"] += approvals
}
