package goose_test

import (
	"strings"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/goose"
)

func newAgent(cfg *config.Config) transcript.Agent { return goose.New(cfg) }

func message(id, role, content string) string {
	return "INSERT INTO messages (message_id, session_id, role, content_json, created_timestamp) VALUES ('" + id + "', '20260301_1', '" + role + "', '" + content + "', 1772359200)"
}

func TestConformance(t *testing.T) {
	database := conformance.Below(t, func(cfg *config.Config) string { return newAgent(cfg).Roots()[0].Path }) + "/sessions.db"
	conformance.Run(t, conformance.Case{
		New: newAgent, Prompt: "wombat", Secret: "quokka",
		Steps: conformance.SQL(database, "PRAGMA journal_mode = wal",
			`CREATE TABLE sessions (id, name, working_dir, created_at, updated_at, model_config_json, extension_data, accumulated_input_tokens, accumulated_output_tokens);
			CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, message_id, session_id, role, content_json, created_timestamp, metadata_json);
			INSERT INTO sessions VALUES ('20260301_1', 'The wombat', '/w/shop', '2026-03-01 10:00:00', 0, '{"model_name":"gpt-5"}', 'a password', 0, 0)`,
			message("1", "user", `[{"type":"text","text":"fix the wombat"}]`),
			message("2", "assistant", `[{"type":"thinking","thinking":"Let"},{"type":"thinking","thinking":" me."},
				{"type":"toolRequest","id":"a","toolCall":{"value":{"name":"edit","arguments":{"path":"rate.txt","before":"seven","after":"eight"}}}},
				{"type":"toolRequest","id":"b","toolCall":{"value":{"name":"shell","arguments":{"command":"make"}}}}]`),
			"UPDATE sessions SET accumulated_input_tokens = 10, accumulated_output_tokens = 1",
			message("3", "user", `[{"type":"toolResponse","id":"a","toolResult":{"status":"success","value":[{"type":"text","text":"Edited"}]}},
				{"type":"toolResponse","id":"b","toolResult":{"value":{"isError":true,"content":[{"type":"text","text":"no quokka\n\nCommand exited with code 2"}]}}}]`),
			// An upgrade brings the ledger, and then Goose replaces the conversation with itself.
			`CREATE TABLE usage_ledger (id INTEGER PRIMARY KEY, session_id, created_timestamp, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost, cost_source);
			INSERT INTO usage_ledger VALUES (1, '20260301_1', 1772359200, NULL, 10, 1, 0, 0, NULL, 'carried_forward'), (2, '20260301_1', 1772359201, 'gpt-4.1', 50, 2, 4, 3, NULL, NULL);
			UPDATE sessions SET accumulated_input_tokens = 60, accumulated_output_tokens = 3`,
			"UPDATE messages SET id = id + 100"),
		AddUnknown: conformance.SQL(database, message("4", "user", `[{"type":"hologram"}]`))[0],
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"title|The wombat", "prompt|fix the wombat", "thinking|Let me.", "tool|rate.txt\n-seven\n+eight|ok|Edited", "tool|make|failed|Exit code 2\nno quokka")
			conformance.Expect(t, ix, conformance.Spent, "gpt-4.1 1 43 2 3 4", "gpt-5 1 10 1 0 0")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 1")
			conformance.Expect(t, ix, "SELECT key FROM session", "20260301_1-100000")
			if extract := conformance.Extracts(t, ix); strings.Contains(extract, "a password") || !strings.Contains(extract, "quokka") {
				t.Errorf("the extract is %s", extract)
			}
		},
	})
}
