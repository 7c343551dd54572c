package cline_test

import (
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/cline"
	"lore/internal/transcript/conformance"
)

func newAgent(cfg *config.Config) transcript.Agent { return cline.New(cfg) }

const sessions = ".cline/data/sessions/"

// The fixture was recorded from Cline 3.0.76: a session, and another that starts a subagent.
func TestConformance(t *testing.T) {
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, "testdata/home"), Prompt: "wombat", Secret: "percent",
		AddUnknown: conformance.Write(sessions+"x/x.messages.json", `{"messages":[{"role":"oracle"}]}`),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"title|Set up the wombat tariff",
				"prompt|Set up the wombat tariff",
				"reply|First I look at the rate.",
				"tool|cat rate.txt|failed|Exit code 1\ncat: rate.txt: No such file or directory",
				"tool|/w/shop/rate.txt\n+seven percent|ok|File created successfully at: /w/shop/rate.txt",
				"tool|/w/shop/rate.txt\n-seven\n+eight|ok|Edited /w/shop/rate.txt\n```diff\n-1: seven percent\n+1: eight percent\n```",
				"tool|/w/shop/rate.txt|ok|1 | eight percent",
				"tool|cat rate.txt|ok|eight percent",
				"reply|The wombat tariff now comes from rate.txt.",
				"title|Send a scout",
				"prompt|Send a scout",
				"tool|Look for other animals|ok",
				"report|The quokka is the only other animal.",
				"reply|The scout found the quokka.",
				"sub|task|Look for other animals",
				"sub|reply|The quokka is the only other animal.",
			)
			conformance.Expect(t, ix, conformance.Spent, "claude-sonnet-4-6 9 9000 207 0 2700")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 2")
		},
	})
}

// The task is as Cline 3 left it, with its calls in its replies. Cline 4 then took it over, and went on.
func TestATaskThatWasResumed(t *testing.T) {
	task := conformance.InEditor(t, "Code", "globalStorage/saoudrizwan.claude-dev/tasks/1770000000000/")
	steps := []conformance.Step{
		conformance.Write(task+"task_metadata.json", `{"model_usage":[{"ts":1770000000100,"model_id":"claude-sonnet-4-5"}]}`),
		conformance.Write(task+"ui_messages.json", `[{"ts":1770000000001,"say":"api_req_started","text":"{\"tokensIn\":50,\"tokensOut\":2,\"cacheWrites\":3,\"cacheReads\":4}"}]`),
	}
	steps = append(steps, conformance.Resaving(t, task+"api_conversation_history.json", "LIST", `[
		{"role":"user","content":[{"type":"text","text":"<task>\nfix the wombat\n</task>"},{"type":"text","text":"<environment_details>\n# Current Working Directory (/w/shop) Files\n"}]},
		{"role":"assistant","content":[{"type":"text","text":"<thinking>Edit.</thinking>Here.\n<replace_in_file>\n<path>a.html</path>\n<diff>\n------- SEARCH\n<b>seven</b>\n=======\n<b>eight</b>\n+++++++ REPLACE\n</diff>\n</replace_in_file>"}]},
		{"role":"user","content":[{"type":"text","text":"[replace_in_file for 'a.html'] Result:"},{"type":"text","text":"Saved <task>not typed</task>"}]},
		{"role":"assistant","content":[{"type":"text","text":"<execute_command><command>make</command></execute_command>"}]},
		{"role":"user","content":[{"type":"text","text":"[execute_command for 'make'] Result:\nCommand failed with exit code 2.\nOutput:\nno quokka"}]},
		{"role":"assistant","content":[{"type":"text","text":"<attempt_completion><result>Done.</result></attempt_completion>"}]},
		{"role":"user","content":[{"type":"text","text":"[attempt_completion] Result:"},{"type":"text","text":"The user has provided feedback.\n<feedback>\nnot quite\n</feedback>"}]}]`)...)
	const resumed = sessions + "1770000000000/1770000000000"
	steps = append(steps, conformance.Write(resumed+".json", `{"cwd":"/w/shop","metadata":{"migratedFromLegacyTask":true}}`))
	steps = append(steps, conformance.Resaving(t, resumed+".messages.json", `{"messages":LIST}`, `[
		{"role":"user","content":"fix the wombat"},
		{"role":"assistant","content":"Done.","metrics":{"inputTokens":57,"outputTokens":2}},
		{"id":"1","ts":1780000000000,"role":"user","content":"<user_input mode=\"act\">try both</user_input>"},
		{"id":"2","ts":1780000000001,"role":"assistant","content":[{"type":"tool_use","id":"c","name":"run_commands","input":{"commands":["make","ls"]}}]},
		{"id":"3","ts":1780000000002,"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[
			{"result":"[Command exited with code 2]\nno rule","success":false},{"result":"a.html","success":true}]}]}]`)...)
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "wombat", Secret: "quokka",
		AddUnknown: conformance.Write(sessions+"x/x.messages.json", `{"messages":[{"role":"oracle"}]}`),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"prompt|fix the wombat", "thinking|Edit.", "reply|Here.", "tool|a.html\n-<b>seven</b>\n+<b>eight</b>|ok|Saved <task>not typed</task>",
				"tool|make|failed|Exit code 2\nno quokka", "reply|Done.", "prompt|not quite",
				"prompt|try both", "tool|make|failed|Exit code 2\nno rule", "tool|ls|ok|a.html")
			conformance.Expect(t, ix, conformance.Spent, "claude-sonnet-4-5 1 50 2 3 4")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/a.html 1")
		},
	})
}
