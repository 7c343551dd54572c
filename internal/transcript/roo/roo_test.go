package roo_test

import (
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/roo"
)

func newAgent(cfg *config.Config) transcript.Agent { return roo.New(cfg) }

func TestConformance(t *testing.T) {
	tasks := conformance.InEditor(t, "Cursor", "globalStorage/rooveterinaryinc.roo-cline/tasks/")
	request := func(counts string) conformance.Step {
		return conformance.Write(tasks+"one/ui_messages.json", `[{"ts":1770000000001,"say":"api_req_started","text":"{`+counts+`}"}]`)
	}
	steps := []conformance.Step{conformance.Write(tasks+"one/history_item.json", `{"id":"one","workspace":"/w/shop"}`), request("")}
	steps = append(steps, conformance.Resaving(t, tasks+"one/api_conversation_history.json", "LIST", `[
		{"ts":1770000000000,"role":"user","content":[{"type":"text","text":"<user_message>fix the wombat</user_message>"},{"type":"text","text":"<environment_details><model>gpt-5</model>"}]},
		{"ts":1770000000002,"role":"assistant","content":[
			{"type":"tool_use","id":"a","name":"apply_diff","input":{"path":"rate.txt","diff":"<<<<<<< SEARCH\n:start_line:1\n-------\nseven\n=======\neight\n>>>>>>> REPLACE"}},
			{"type":"tool_use","id":"b","name":"execute_command","input":{"command":"make"}},
			{"type":"tool_use","id":"c","name":"execute_command","input":{"command":"rm -r a"}}]},
		{"ts":1770000000003,"role":"user","content":[
			{"type":"tool_result","tool_use_id":"a","content":"Saved."},
			{"type":"tool_result","tool_use_id":"b","content":"Command executed in terminal within working directory '/w/shop'. Command execution was not successful.\nExit code: 2\nOutput:\nno quokka"},
			{"type":"tool_result","tool_use_id":"c","content":"{\"status\":\"denied\",\"feedback\":\"keep it\"}"}]},
		{"ts":1770000000004,"role":"assistant","isSummary":true,"content":"So far."}]`)...)
	steps = append(steps, request(`\"tokensIn\":50,\"tokensOut\":2,\"cacheWrites\":3,\"cacheReads\":4`),
		conformance.Write(tasks+"two/history_item.json", `{"id":"two","parentTaskId":"one","workspace":"/w/shop"}`),
		conformance.Write(tasks+"two/api_conversation_history.json", `[{"ts":1770000000005,"role":"user","content":"<task>look around</task>"}]`))
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "wombat", Secret: "quokka",
		AddUnknown: conformance.Write(tasks+"x/api_conversation_history.json", `[{"role":"oracle"}]`),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"prompt|fix the wombat", "tool|rate.txt\n-seven\n+eight|ok|Saved.", "tool|make|failed|Exit code 2\nno quokka", "tool|rm -r a|refused",
				"answer|keep it", "compaction|Context compacted", "summary|So far.", "sub|task|look around")
			conformance.Expect(t, ix, conformance.Spent, "gpt-5 1 43 2 3 4")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 1")
		},
	})
}
