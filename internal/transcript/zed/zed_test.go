package zed_test

import (
	"fmt"
	"testing"

	"github.com/klauspost/compress/zstd"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/zed"
)

func newAgent(cfg *config.Config) transcript.Agent { return zed.New(cfg) }

func TestConformance(t *testing.T) {
	database := conformance.Below(t, func(cfg *config.Config) string { return newAgent(cfg).Roots()[0].Path }) + "/threads.db"
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	save := func(output int, messages string) string {
		thread := fmt.Sprintf(`{"model":{"model":"gpt-5"},"cumulative_token_usage":{"input_tokens":1,"output_tokens":%d},"messages":[%s]}`, output, messages)
		return fmt.Sprintf("INSERT OR REPLACE INTO threads VALUES ('one', 'The wombat', '2026-03-01T10:00:%02dZ', 'zstd', x'%x', NULL, '/w/shop', '2026-03-01T10:00:00Z')",
			output, encoder.EncodeAll([]byte(thread), nil))
	}
	const (
		prompt = `{"User":{"id":"u","content":[{"Text":"fix the wombat in "},{"Mention":{"uri":{"File":{"abs_path":"/w/shop/rate.txt"}}}}]}}`
		work   = `,{"Agent":{"content":[{"ToolUse":{"id":"a","name":"edit_file","input":{"path":"shop/rate.txt","display_description":"Raise it"}}},` +
			`{"ToolUse":{"id":"b","name":"terminal","input":{"command":"make"}}}],"tool_results":{` +
			`"a":{"tool_use_id":"a","content":{"Text":"Edited"},"output":{"old_text":"seven\n","new_text":"eight\n"}},` +
			`"b":{"tool_use_id":"b","content":[{"Text":"Command \"make\" failed with exit code 2.\n\n` + "```\\nno quokka\\n```" + `"}]}}}},"Resume"`
		older = `{"messages":[{"role":"user","segments":[{"type":"text","text":"look around"}]}]}`
	)
	conformance.Run(t, conformance.Case{
		New: newAgent, Prompt: "wombat", Secret: "quokka",
		Steps: conformance.SQL(database, "CREATE TABLE threads (id PRIMARY KEY, summary, updated_at, data_type, data, parent_id, folder_paths, created_at)",
			save(0, prompt), save(2, prompt+work), save(3, prompt+work+`,{"Agent":{"content":[{"Text":"It fai"}]}}`), save(5, prompt+work+`,{"Agent":{"content":[{"Text":"It failed."}]}}`),
			"INSERT INTO threads VALUES ('two', 'Scout', '2026-03-01T10:00:09Z', 'json', '"+older+"', 'one', NULL, NULL)"),
		AddUnknown: conformance.SQL(database, `INSERT INTO threads (id, data_type, data) VALUES ('x', 'json', '{"messages":[{"Hologram":{}}]}')`)[0],
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said, "title|The wombat", "prompt|fix the wombat in @rate.txt",
				"tool|shop/rate.txt\n-seven\n+eight|ok|Edited", "tool|make|failed|Exit code 2\nno quokka", "reply|It failed.", "sub|task|look around")
			conformance.Expect(t, ix, conformance.Spent, "gpt-5 1 1 5 0 0")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 1")
		},
	})
}
