package kimi_test

import (
	"crypto/md5"
	"fmt"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/kimi"
)

func newAgent(cfg *config.Config) transcript.Agent { return kimi.New(cfg) }

// The fixture was recorded from Kimi Code 2.1.0: a session that starts a subagent, and a fork of it.
func TestConformance(t *testing.T) {
	const origin = "session_1b68db38-8615-485c-9b4c-5fcb6aec17ec"
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, "testdata/home"), Prompt: "wombat", Secret: "percent",
		AddUnknown: conformance.Append(".kimi-code/sessions/wd_shop/"+origin+"/agents/main/wire.jsonl", `{"type":"hologram"}`+"\n"),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"prompt|Set up the wombat tariff",
				"reply|First I look at the rate.",
				"tool|cat rate.txt|failed|Exit code 1\ncat: rate.txt: No such file or directory",
				"tool|rate.txt\n+seven percent|ok|Wrote 14 bytes to rate.txt",
				"tool|rate.txt\n-seven\n+eight|ok|Replaced 1 occurrence in rate.txt",
				"tool|rate.txt|ok|1\teight percent",
				"tool|cat rate.txt|ok|eight percent",
				"reply|The wombat tariff now comes from rate.txt.",
				"prompt|Send a scout",
				"tool|Scout\nLook for other animals|ok",
				"report|The quokka is the only other animal.",
				"reply|The scout found the quokka.",
				"sub|task|Look for other animals",
				"sub|reply|The quokka is the only other animal.",
			)
			conformance.Expect(t, ix, conformance.Spent, "kimi-k2.5 9 9000 207 0 2700")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 2")
			conformance.Expect(t, ix, conformance.Links, "fork-of "+origin)
		},
	})
}

func TestKimiCLI(t *testing.T) {
	wire := fmt.Sprintf(".kimi/sessions/%x/one/wire.jsonl", md5.Sum([]byte("/w/shop")))
	steps := []conformance.Step{conformance.Write(".kimi/kimi.json", `{"work_dirs":[{"path":"/w/shop"}]}`), conformance.Append(wire, `{"type":"metadata"}`+"\n")}
	for i, message := range []string{
		`"TurnBegin","payload":{"user_input":"fix the wombat"}`,
		`"ToolCall","payload":{"id":"a","function":{"name":"StrReplaceFile","arguments":"{\"path\":\"rate.txt\","}}`,
		`"ToolCallPart","payload":{"arguments_part":"\"edit\":{\"old\":\"seven\",\"new\":\"eight\"}}"}`,
		`"ToolCall","payload":{"id":"b","function":{"name":"Shell","arguments":"{\"command\":\"make\"}"}}`,
		`"StatusUpdate","payload":{"token_usage":{"input_other":1,"output":2,"input_cache_creation":3,"input_cache_read":4}}`,
		`"ToolResult","payload":{"tool_call_id":"a","return_value":{"output":""}}`,
		`"ToolResult","payload":{"tool_call_id":"b","return_value":{"is_error":true,"output":"no quokka","message":"Command failed with exit code: 2."}}`,
		`"SubagentEvent","payload":{"task_tool_call_id":"c","event":{"type":"ContentPart","payload":{"type":"text","text":"Found it."}}}`,
		`"TurnEnd","payload":{}`,
	} {
		steps = append(steps, conformance.Append(wire, fmt.Sprintf(`{"timestamp":177000000%d.5,"message":{"type":%s}}`+"\n", i, message)))
	}
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "wombat", Secret: "quokka", AddUnknown: conformance.Append(wire, `{"message":{"type":"Hologram"}}`+"\n"),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"prompt|fix the wombat", "tool|rate.txt\n-seven\n+eight|ok", "tool|make|failed|Exit code 2\nno quokka", "sub|reply|Found it.")
			conformance.Expect(t, ix, conformance.Spent, "unknown 1 1 2 3 4")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 1")
		},
	})
}
