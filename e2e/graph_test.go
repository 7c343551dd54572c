//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func (h home) copyFile(from, to string) []byte {
	h.Helper()
	data, err := os.ReadFile(from)
	h.check(err)
	h.check(os.MkdirAll(filepath.Dir(h.path(to)), 0o700))
	h.check(os.WriteFile(h.path(to), data, 0o600))
	return data
}

func TestThePluginsDatabasesMoveInWhole(t *testing.T) {
	for name, to := range map[string]string{"lore.db": ".claude/lore/lore.db", "mine.db": ".claude/mine.db", "miner.db": ".claude/miner.db"} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			original := h.copyFile(shared(t, "samples/predecessors/graph/"+name), to)
			h.copyFile(h.path(to), "old.db")
			old := func(query string) string { return strings.TrimSpace(h.run("sqlite3", "old.db", query)) }
			// Some of these die while the database is being checked, renamed or imported.
			for life := time.Millisecond; life < 150*time.Millisecond; life += life/4 + time.Millisecond {
				h.killAfter(life, "index")
			}
			h.lore("index")

			const sessions, calls = "SELECT id FROM session_costs ORDER BY 1", "SELECT DISTINCT tool_use_id, tool_name FROM tool_calls ORDER BY 1"
			equal(h, "sessions", h.sqlite(sessions), old(sessions))
			equal(h, "tool calls", h.sqlite(calls), old(calls))
			equal(h, "output tokens", h.sqlite("SELECT sum(output_tokens) FROM responses"),
				old("SELECT sum(tokens) FROM (SELECT max(output_tokens) AS tokens FROM messages GROUP BY request_id)"))
			if name == "lore.db" {
				const notes = "SELECT id, project_name, session_id, file_path, note_type, title, body, tags, created_at, updated_at FROM notes ORDER BY 1"
				const listed = "SELECT session_id, project_path, message_count, created FROM anthropic_session_index ORDER BY 1"
				equal(h, "notes", h.sqlite(notes), old(notes))
				equal(h, "session index", h.sqlite(listed), old(listed))
				to += ".graph-plugin.bak"
			}
			equal(h, "the original's bytes are kept", string(h.copyFile(h.path(to), "kept.db")) == string(original), true)
		})
	}
}

func TestSurvivingTranscriptsWinOverThePluginsRows(t *testing.T) {
	plain, moved := sampleHome(t, "samples/recorded/home"), sampleHome(t, "samples/recorded/home")
	moved.copyFile(shared(t, "samples/predecessors/graph/lore.db"), ".claude/lore/lore.db")
	equal(moved, "sessions", moved.lore("export", "sessions", "--json", "-o", "-"), plain.lore("export", "sessions", "--json", "-o", "-"))
}

func TestLineageOfRecordedSessions(t *testing.T) {
	h := sampleHome(t, "samples/recorded/home")
	h.lore("index")
	var edges []string
	for id := range strings.FieldsSeq(h.sqlite("SELECT id FROM sessions")) {
		var lineage struct {
			Edges []struct{ From, Relation, To, Signal string }
		}
		h.loreJSON(&lineage, "graph", "session", id)
		for _, e := range lineage.Edges {
			edges = append(edges, fmt.Sprint(e.From[:4], " ", e.Relation, " ", e.To[:4], " ", strings.Fields(e.Signal)[0]))
		}
	}
	slices.Sort(edges)
	equal(h, "edges", strings.Join(slices.Compact(edges), "\n"), `23a3 fork-of cb47 requestSessionId
762b subagent-of 762b agentId
b82a fork-of 150a forkedFrom
c7ac fork-of 72f4 requestSessionId
d8cb subagent-of d8cb agentId`)
}

func TestExportSurvivesAnEmptyStore(t *testing.T) {
	for _, sample := range []string{"samples/home", "samples/recorded/home"} {
		from, to := sampleHome(t, sample), newHome(t)
		from.lore("remember", "decision: keep it")
		from.lore("export", "all", "-o", "out")
		to.lore("import", from.path("out"))
		to.lore("import", from.path("out"))
		to.lore("export", "all", "-o", "out")
		if diff, err := exec.Command("diff", "-rq", from.path("out"), to.path("out")).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", sample, err, diff)
		}
		for _, command := range []string{"cost --by project", "hotspots --since all", "health --since all", "graph", "fixes"} {
			args := strings.Fields(command + " --json")
			equal(to, command, to.lore(args...), from.lore(args...))
		}
	}
}

func TestStockSQLiteAgreesWithTheCommands(t *testing.T) {
	h := sampleHome(t, "samples/home")
	var cost costReport
	h.loreJSON(&cost, "cost")
	for _, view := range []string{"session_costs", "project_costs", "daily_costs"} {
		if usd, err := strconv.ParseFloat(h.sqlite("SELECT sum(estimated_cost_usd) FROM "+view), 64); err != nil || math.Abs(usd-cost.Total.USD) > 1e-5 {
			t.Errorf("%s adds up to %v, %v; lore cost says %v", view, usd, err, cost.Total.USD)
		}
	}
	pairs := h.lore("export", "cooccurrences", "-o", "-")
	equal(h, "pairs", strings.Count(pairs, "\n")-1, strings.Count(h.sqlite("SELECT 1 FROM file_cooccurrences"), "1"))
}

func TestGraphvizDrawsEveryGraph(t *testing.T) {
	h := newHome(t)
	for _, query := range []string{"summary", "project tidepool", "file keepalive.go", "cooccurrence keepalive.go", "siblings 7c1e", "session 7c1e"} {
		h.check(os.WriteFile(h.path("graph.dot"), []byte(h.lore(strings.Fields("--demo graph --format dot "+query)...)), 0o600))
		if !strings.Contains(h.run("dot", "-Tsvg", "graph.dot"), `class="node"`) {
			t.Errorf("graph %s has no nodes", query)
		}
	}
}
