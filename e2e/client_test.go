//go:build e2e

package e2e

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// builtVariable hands the binary to the copy of the tests that runs without a network.
const builtVariable = "LORE_E2E_BINARY"

// A client is the real Claude Code, in a home whose path has a space, with a project of its own.
type client struct {
	home
	api *scriptedAPI
}

// offline runs the test again in a namespace that has only loopback, and calls test there.
func offline(t *testing.T, scripts func(project string) map[string][]turn, test func(client)) {
	t.Helper()
	program := needed(t, "LORE_CLAUDE", "Claude Code's executable")
	if os.Getenv(builtVariable) == "" {
		rerunOffline(t)
		return
	}
	c := client{home: home{T: t, dir: filepath.Join(t.TempDir(), "my home")}}
	for _, dir := range []string{"shop", "tmp", "bin"} {
		c.check(os.MkdirAll(c.path(dir), 0o700))
	}
	c.check(os.Symlink(program, c.path("bin/claude")))
	c.check(os.Symlink(binary, c.path("bin/lore")))
	c.api = &scriptedAPI{scripts: scripts(c.path("shop"))}
	server := httptest.NewServer(c.api)
	defer server.Close()
	c.env = []string{
		"HOME=" + c.dir, "PATH=" + c.path("bin") + ":/usr/bin:/bin", "TMPDIR=" + c.path("tmp"), "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=" + server.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0",
	}
	defer c.settle()
	test(c)
}

func rerunOffline(t *testing.T) {
	t.Helper()
	namespaces := map[bool]string{true: "-n", false: "-rn"}[os.Geteuid() == 0]
	cmd := exec.Command("unshare", namespaces, "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=3m")
	cmd.Env = append(os.Environ(), builtVariable+"="+binary)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func (c client) exec(program string, args ...string) {
	c.Helper()
	cmd := exec.Command(c.path("bin/"+program), args...)
	cmd.Dir, cmd.Env = c.path("shop"), c.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

// converse returns the bodies of a conversation's requests, once its hooks' work is done.
func (c client) converse(prompt string, flags ...string) []string {
	c.Helper()
	c.exec("claude", append(append([]string{"-p", prompt}, flags...), "--allowedTools", "Bash", "Write", "Edit", "mcp__plugin_lore_lore")...)
	c.settle()
	return c.api.take()
}

func (c client) expect(what, text string, wanted ...string) {
	c.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			c.Errorf("%s lacks %q; it ends:\n%s\nThe log:\n%s", what, want, text[max(0, len(text)-1500):], c.lore("logs"))
		}
	}
}

// processes counts those that run in this home.
func (h home) processes() (n int) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if data, _ := os.ReadFile(path); strings.Contains("\x00"+string(data), "\x00HOME="+h.dir+"\x00") {
			n++
		}
	}
	return n
}

// settle waits until no process is left in this home.
func (h home) settle() {
	h.Helper()
	for start, quiet := time.Now(), 0; quiet < 3; time.Sleep(10 * time.Millisecond) {
		if quiet++; h.processes() > 0 {
			quiet = 0
		}
		if time.Since(start) > time.Minute {
			h.Fatal("a process was left behind")
		}
	}
}

func repository(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func shopScripts(project string) map[string][]turn {
	check := turn{tool: "Bash", input: map[string]any{"command": "cat rate.txt"}}
	return map[string][]turn{
		"the quokka tariff": {
			check, {tool: "Write", input: map[string]any{"file_path": project + "/rate.txt", "content": "seven percent\n"}}, check,
			{text: "The tariff now comes from a file."},
		},
		"carry on please": {{tool: "mcp__plugin_lore_lore__search", input: map[string]any{"query": "quokka"}}, check, {text: "Seen it before."}},
		"send a scout": {
			{tool: "Agent", input: map[string]any{"description": "Look", "prompt": "go and reconnoitre", "subagent_type": "general-purpose", "run_in_background": false}},
			{text: "The scout is back."},
		},
		"go and reconnoitre": {{text: "Looked.\n\n## Harvest candidates\n- decision: Keep the rate in a file."}},
	}
}

func TestTheRealClientRemembers(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		root := repository(t)
		c.exec("claude", "plugin", "validate", "--strict", root)
		c.exec("claude", "plugin", "validate", "--strict", root+"/plugin")
		c.exec("claude", "plugin", "marketplace", "add", root)
		c.exec("claude", "plugin", "install", "lore@lore")

		// Only SessionEnd may index, and sqlite3 catches up on nothing.
		c.check(os.MkdirAll(c.path(".claude/lore"), 0o700))
		c.check(os.WriteFile(c.path(".claude/lore/config.json"), []byte(`{"auto_backfill": false, "mistakes": false}`), 0o600))
		if first := c.converse("Set up the quokka tariff"); strings.Contains(first[0], "# lore: shop") {
			t.Error("there was a briefing with nothing to tell")
		}
		id := c.sqlite("SELECT session_id FROM sessions")
		if len(id) != 36 || c.sqlite("SELECT count(*) FROM messages WHERE text LIKE '%comes from a file%'") != "1" {
			t.Fatalf("the first conversation was not indexed whole by its end: %q\n%s", id, c.lore("logs"))
		}

		c.check(os.Remove(c.path(".claude/lore/config.json")))
		c.check(os.Remove(c.path("shop/rate.txt")))
		second := c.converse("Now carry on please")
		if len(second) != 3 {
			t.Fatalf("the second conversation made %d requests", len(second))
		}
		c.expect("the first request", second[0], "# lore: shop", "Stopped at: The tariff now comes from a file.")
		_, found, _ := strings.Cut(second[1], `"tool_result"`)
		c.expect("the search's result", found, "quokka", id[:8])
		c.expect("the request after the failure", second[2], "It passed after:", "edited rate.txt")

		if n := c.sqlite("SELECT count(*) FROM sessions"); n != "2" {
			t.Errorf("%s sessions are stored", n)
		}
		if echoes := c.sqlite(`SELECT text || output FROM whole_message WHERE text || output LIKE '%Quoted from earlier%' OR text || output LIKE '%It passed after%'
			OR text || output LIKE '%Stopped at%' OR output LIKE '%quokka%'`); echoes != "" {
			t.Errorf("lore's own text is in the index: %s", echoes)
		}
		if log := c.lore("logs"); strings.Contains(log, " error ") {
			t.Error(log)
		}
	})
}

func TestTheRealClientFillsTheVaultFromACheckout(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		c.lore("init", "lore", "--yes")
		fromCheckout := []string{"--plugin-dir", repository(t) + "/plugin"}
		c.expect("the request", c.converse("Say nothing", fromCheckout...)[0], "This session's note: sessions/")
		c.expect("stats, once the untouched note is tidied,", c.lore("stats"), "sessions: 0")
		c.converse("Please send a scout", fromCheckout...)
		c.expect("the pending harvest", c.files("lore")["harvest-pending.md"], "— general-purpose — shop\n\n- decision: Keep the rate in a file.  <!-- h:")
	})
}

func TestThePluginInstallsFromAGitURL(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		for _, part := range []string{".claude-plugin", "plugin"} {
			c.check(os.CopyFS(c.path("remote/lore.git/"+part), os.DirFS(filepath.Join(repository(t), part))))
		}
		// The client takes no file URL, so git is told where this one really is.
		c.run("sh", "-c", `git config --global "url.file://$HOME/remote/.insteadOf" http://127.0.0.1/ && cd remote/lore.git && git init -q && git add -A &&
			git -c user.name=lore -c user.email=lore@example.com commit -qm plugin`)
		c.exec("claude", "plugin", "marketplace", "add", "http://127.0.0.1/lore.git")
		c.exec("claude", "plugin", "install", "lore@lore")
		c.converse("Set up the quokka tariff")
		c.expect("the request", c.converse("Say nothing")[0], "# lore: shop")
		c.expect("the request for /lore", c.converse("/lore search it's $(odd)")[0], "Request: search it's $(odd)")
	})
}

func TestSetupIsUndoneByUninstall(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		const settings = "{\n  \"enabledPlugins\": {\n    \"lore@lore\": false\n  },\n  \"cleanupPeriodDays\": 40\n}\n"
		c.check(os.MkdirAll(c.path(".claude"), 0o700))
		c.check(os.WriteFile(c.path(".claude/settings.json"), []byte(settings), 0o600))
		c.exec("lore", "setup", "--yes")
		c.exec("lore", "setup", "--yes")
		c.converse("Set up the quokka tariff")
		c.expect("the request", c.converse("Say nothing")[0], "# lore: shop", "lore:recall", "lore-librarian")
		c.exec("lore", "uninstall", "--yes")
		if now, _ := os.ReadFile(c.path(".claude/settings.json")); string(now) != settings {
			t.Errorf("the settings are now %s", now)
		}
		if request := c.converse("Say nothing")[0]; strings.Contains(request, "# lore: shop") || strings.Contains(request, "lore-librarian") {
			t.Error("the plugin is still loaded")
		}
		if kept, _ := filepath.Glob(c.path(".claude/projects/*/*.jsonl")); len(kept) != 3 {
			t.Errorf("the transcripts are now %q", kept)
		}
	})
}

func TestTheRealClientResumesARestoredSession(t *testing.T) {
	offline(t, shopScripts, func(c client) {
		c.converse("Please send a scout", "--plugin-dir", repository(t)+"/plugin") // whose worker archives it
		id, before := c.sqlite("SELECT session_id FROM sessions"), c.files(".claude/projects")
		c.check(os.RemoveAll(c.path(".claude/projects")))
		c.exec("lore", "session", "restore", id)
		for name, content := range before {
			if strings.Contains(name, id) && c.files(".claude/projects")[name] != content {
				t.Errorf("%s is not as it was", name)
			}
		}
		c.expect("the resumed request", c.converse("Say nothing", "--resume", id)[0], "Please send a scout", "The scout is back.")
	})
}
