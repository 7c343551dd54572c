//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

type tokens struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	CacheRead  int64 `json:"cache_read_tokens"`
}

type costReport struct {
	Total struct {
		tokens
		USD       float64 `json:"cost_usd"`
		Responses int
	}
}

type statusReport struct {
	Sessions, Messages int
	Skipped            int `json:"skipped_lines"`
	Unknown            int `json:"unknown_records"`
}

func TestCostOfSampleHome(t *testing.T) {
	h := sampleHome(t, "samples/home")
	var cost costReport
	h.loreJSON(&cost, "cost", "--agent", "claude")
	// ccusage 20.0.24's totals, plus a workflow folder that it does not read: seven
	// responses of five tokens each way.
	equal(h, "tokens", cost.Total.tokens, tokens{149_443 + 35, 584_085 + 35, 5_380_491, 91_692_159})
	if math.Abs(cost.Total.USD/102.00-1) > 0.001 {
		t.Errorf("cost is $%.4f, want $102.00", cost.Total.USD)
	}
}

func TestEveryAgentOfTheSampleHome(t *testing.T) {
	h := sampleHome(t, "samples/home")
	for agent, want := range map[string]tokens{"codex": {3_216_571, 210_307, 0, 73_880_832}, "pi": {78_793, 83_960, 4_296_232, 43_287_325}} {
		var cost costReport
		h.loreJSON(&cost, "cost", "--agent", agent)
		equal(h, agent+"'s tokens", cost.Total.tokens, want)
	}
	var byAgent struct{ Rows []struct{ Key string } }
	h.loreJSON(&byAgent, "cost", "--by", "agent")
	equal(h, "agents", len(byAgent.Rows), 7)
	for _, row := range byAgent.Rows {
		prompt := h.sqlite(`SELECT substr(text, 1, 80) FROM messages JOIN sessions USING (session_id) WHERE agent = '` + row.Key + `' AND type = 'prompt' ORDER BY text LIMIT 1`)
		var found struct{ Results []struct{ Agent string } }
		h.loreJSON(&found, "search", "--role=user", "--limit=20", "--agent="+row.Key, " "+prompt)
		if len(found.Results) == 0 || found.Results[0].Agent != row.Key {
			t.Errorf("%s's prompt %q finds %v", row.Key, prompt, found)
		}
	}
}

func TestMoreAgentsEqualACountOfTheirRawFiles(t *testing.T) {
	type counted struct {
		tokens
		Prompts, Edits int
	}
	h := sampleHome(t, "samples/more-agents")
	var raw map[string]counted
	h.check(json.Unmarshal([]byte(h.python(repository(t)+"/e2e/testdata/count_agents.py")), &raw))
	equal(h, "agents", len(raw), 11)

	h.run("sh", "-c", `for project in projects/*; do (cd "$project" && "$0" index) || exit; done`, binary) // so that Aider's are known
	for agent, want := range raw {
		var cost costReport
		h.loreJSON(&cost, "cost", "--agent", agent)
		got := counted{tokens: cost.Total.tokens}
		_, err := fmt.Sscanf(h.sqlite(`SELECT total(type = 'prompt'), total(outcome <> 'pending' AND
			EXISTS (SELECT 1 FROM file_touch WHERE message_id = message.id AND file_touch.action IN ('edit', 'write')))
			FROM message JOIN source ON source.id = source_id WHERE agent = '`+agent+"'"), "%d.0|%d.0", &got.Prompts, &got.Edits)
		h.check(err)
		equal(h, agent, got, want)
	}
	var status statusReport
	h.loreJSON(&status, "status")
	equal(h, "unknown records", status.Unknown, 1) // a comment that a sample's author added
}

func TestRecordedSessionsAreReadWholeAndForksOnce(t *testing.T) {
	h := sampleHome(t, "samples/recorded/home")
	var status statusReport
	h.loreJSON(&status, "status")
	equal(h, "sessions, skipped and unknown", [3]int{status.Sessions, status.Skipped, status.Unknown}, [3]int{16, 0, 0})
	equal(h, "messages stored twice", h.sqlite("SELECT count(*) - count(DISTINCT message_id || type || text) FROM messages"), "0")

	var cost costReport
	h.loreJSON(&cost, "cost")
	distinct := h.python("-c", `
import json, pathlib
records = (json.loads(line) for path in pathlib.Path(".claude/projects").rglob("*.jsonl") for line in path.open())
print(len({r["message"]["id"] for r in records if r.get("type") == "assistant" and r["message"]["model"] != "<synthetic>"}))`)
	var want int
	h.check(json.Unmarshal([]byte(distinct), &want))
	equal(h, "responses", cost.Total.Responses, want)
}

func TestStockSQLiteReadsEveryView(t *testing.T) {
	h := sampleHome(t, "samples/home")
	h.lore("index")
	equal(h, "integrity", h.sqlite("PRAGMA integrity_check"), "ok")
	if h.sqlite("SELECT session_id, project_path, message_count, created FROM anthropic_session_index") == "" {
		t.Error("anthropic_session_index is empty")
	}
	for view := range strings.FieldsSeq(h.sqlite("SELECT name FROM sqlite_schema WHERE type = 'view'")) {
		h.sqlite("SELECT * FROM " + view + " LIMIT 5")
	}
}
