//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// An agentHome is a home whose path has a space, with a project and some real clients.
type agentHome struct {
	client // with the variables that only lore is given
	api    *otherAPI
	agents map[string]otherAgent

	common []string // the variables that every client is given
}

// withAgents runs the test again in a namespace that has only loopback, and sets lore up there for the
// named clients. $LORE_AGENTS has a folder in which npm installed each, and node/bin/node.
func withAgents(t *testing.T, names []string, test func(agentHome)) {
	t.Helper()
	installed := needed(t, "LORE_AGENTS", "the folder of the other agents")
	if os.Getenv(builtVariable) == "" {
		t.Parallel()
		rerunOffline(t)
		return
	}
	h := agentHome{client: client{home: home{T: t, dir: filepath.Join(t.TempDir(), "my home")}}, api: &otherAPI{}}
	server := httptest.NewServer(h.api)
	defer server.Close()
	for _, dir := range []string{"shop", "tmp", "bin"} {
		h.check(os.MkdirAll(h.path(dir), 0o700))
	}
	h.check(os.Symlink(filepath.Join(installed, "node/bin/node"), h.path("bin/node")))
	h.agents = otherAgents(server.URL, h.path("shop"))
	for _, name := range names {
		agent := h.agents[name]
		programs, _ := filepath.Glob(filepath.Join(installed, agent.program))
		if len(programs) == 0 {
			t.Fatalf("%s is not in %s", agent.program, installed)
		}
		h.check(os.Symlink(programs[0], h.path("bin/"+agent.name)))
		for path, text := range agent.files {
			h.write(path, text)
		}
	}

	// Only setup is told where lore's folder is, so hooks and searches work only if it passes that on.
	h.common = []string{"PATH=" + h.path("bin") + ":/usr/bin:/bin", "TMPDIR=" + h.path("tmp")}
	h.env = append([]string{"CLAUDE_CONFIG_DIR=" + h.path("elsewhere/.claude")}, h.common...)
	defer h.settle()
	h.lore("setup", "--yes", "--no-model")
	for _, name := range names {
		if agent := h.agents[name]; agent.approve != nil {
			agent.approve(h, agent)
		}
	}
	test(h)
}

func (h agentHome) commandOf(agent otherAgent, args ...string) *exec.Cmd {
	cmd := home{dir: h.dir, env: append(agent.env, h.common...)}.command(h.path("bin/"+agent.name), args...)
	cmd.Dir = h.path("shop")
	return cmd
}

// play returns the bodies of a conversation's requests, once its hooks' work is done.
func (h agentHome) play(agent otherAgent, prompt string, script ...turn) []string {
	h.Helper()
	h.api.start(script)
	out, err := h.commandOf(agent, append(agent.args, prompt)...).CombinedOutput()
	h.settle()
	requests := h.api.take()
	if err != nil || len(requests) != len(script) {
		h.Fatalf("%s made %d requests for %d turns: %v\n%s", agent.name, len(requests), len(script), err, out)
	}
	return requests
}

func (h agentHome) doctor() string {
	out, _ := h.command(binary, "doctor").CombinedOutput() // it may find fault with the rest of this home
	return string(out)
}

// stored asks the database without catching up, so it shows only what hooks had indexed.
func (h agentHome) stored(query string) string {
	h.Helper()
	return home{T: h.T, dir: h.path("elsewhere")}.sqlite(query)
}

// teach has an agent cure a failure, and try an edit and undo it.
func (h agentHome) teach(teacher otherAgent) {
	h.Helper()
	h.write("shop/check.sh", "! grep -q 500 pool.conf || { echo 'error: out of sockets'; exit 1; }\n")
	h.play(teacher, "The database pool starves under heavy load. The tariff was agreed in Hobart.",
		teacher.run("cat rate.txt"), teacher.write("rate.txt", "seven percent\n"), teacher.run("cat rate.txt"),
		teacher.write("pool.conf", "size = 5\n"), teacher.run("sh check.sh"),
		teacher.edit("pool.conf", "size = 5", "size = 500"), teacher.run("sh check.sh"),
		teacher.edit("pool.conf", "size = 500", "size = 5"), teacher.run("sh check.sh"),
		turn{text: "A larger pool runs out of sockets."})
	equal(h.home, "whose conclusion the hooks had indexed",
		h.stored("SELECT agent FROM messages JOIN sessions USING (session_id) WHERE text LIKE 'A larger pool%'"), teacher.name)
	h.check(os.Remove(h.path("shop/rate.txt")))
	h.check(os.Remove(h.path("shop/pool.conf")))
}

// examine has an agent do as the teacher did, and checks that it hears of each thing once, and in time.
func (h agentHome) examine(pupil otherAgent) {
	h.Helper()
	requests := h.play(pupil, "Why is the database pool starving under load?",
		pupil.run("cat rate.txt"), pupil.write("pool.conf", "size = 5\n"), pupil.edit("pool.conf", "size = 5", "size = 500"),
		pupil.search, turn{text: "Raised."})
	last := requests[len(requests)-1]
	for _, heard := range []struct {
		request int
		text    string
	}{
		{0, "Stopped at: A larger pool"},
		{0, "The agent concluded: A larger pool runs out of sockets."},
		{1, "It passed after:"},
		{3, "Much the same edit to pool.conf"},
	} {
		h.expect(fmt.Sprint("request ", heard.request), requests[heard.request], heard.text)
		equal(h.home, "how often it heard "+heard.text, strings.Count(last, heard.text), 1)
	}
	if strings.Count(requests[0], "lore-recall") <= 4 { // each of the two quotations opens and closes with that
		h.Error("the skill is not listed")
	}
	if strings.Count(last, "Hobart") <= strings.Count(requests[len(requests)-2], "Hobart") {
		h.Errorf("the search found nothing; the request ends:\n%s", last[max(0, len(last)-1500):])
	}
	equal(h.home, "the file, whose edit was not blocked", h.run("cat", "shop/pool.conf"), "size = 500\n")
	equal(h.home, "the sessions", h.stored("SELECT count(*) FROM sessions"), "2")
	equal(h.home, "lore's own text in the index", h.stored(`SELECT text || output FROM whole_message
		WHERE text || output LIKE '%Quoted from earlier%' OR text || output LIKE '%Much the same%' OR text || output LIKE '%hook_context%'
		OR output LIKE '%Hobart%'`), "")
	if log := h.lore("logs"); strings.Contains(log, " error ") {
		h.Error(log)
	}
}

func TestAnAgentHearsWhatAnotherLearnt(t *testing.T) {
	t.Parallel()
	ring := []string{"codex", "gemini", "opencode", "qwen", "copilot", "opencode2", "pi"}
	for i, name := range ring {
		teacher := ring[(i+1)%len(ring)]
		t.Run(name, func(t *testing.T) {
			withAgents(t, []string{name, teacher}, func(h agentHome) {
				pupil := h.agents[name]
				h.teach(h.agents[teacher])
				h.examine(pupil)
				h.expect("doctor", h.doctor(), "has lore's hooks, MCP server and recall skill")

				h.lore("uninstall", "--keep-data")
				for path, text := range pupil.files {
					equal(h.home, path, h.run("cat", path), text)
				}
				after := h.play(pupil, "Say nothing", turn{text: "Nothing."})[0]
				if strings.Contains(after, "lore-recall") || strings.Contains(after, "lore__") || strings.Contains(after, "lore_search") || strings.Contains(after, "lore-search") {
					t.Error("the hooks, the skill or the tools are still loaded")
				}
			})
		})
	}
}

// Copilot CLI also runs the hooks in a project's settings for Claude Code.
func TestCopilotIsToldOnceByTwoRoutes(t *testing.T) {
	withAgents(t, []string{"copilot"}, func(h agentHome) {
		copilot := h.agents["copilot"]
		h.teach(copilot)
		var lists []string
		for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"} {
			command := fmt.Sprintf("echo >>'%s'; CLAUDE_CONFIG_DIR='%s' '%s' hook", h.path("ran"), h.path("elsewhere/.claude"), binary)
			lists = append(lists, fmt.Sprintf(`%q: [{"hooks": [{"type": "command", "command": %q}]}]`, event, command))
		}
		h.write("shop/.claude/settings.json", `{"hooks": {`+strings.Join(lists, ", ")+"}}")
		h.examine(copilot)
		if h.run("cat", "ran") == "" {
			t.Error("the project's hooks did not run")
		}
	})
}
