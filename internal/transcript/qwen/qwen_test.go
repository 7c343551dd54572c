package qwen_test

import (
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/qwen"
)

func newAgent(cfg *config.Config) transcript.Agent { return qwen.New(cfg) }

// The fixture was recorded from Qwen Code 0.24.4: a session, and a fork of it that starts a subagent.
func TestConformance(t *testing.T) {
	const origin = "9067d07b-963c-43f2-aaf2-0db65b9dc77b"
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, "testdata/home"), Prompt: "wombat", Secret: "percent",
		AddUnknown: conformance.Append(".qwen/projects/-w-shop/chats/"+origin+".jsonl", `{"type":"hologram"}`+"\n"),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Said,
				"prompt|Set up the wombat tariff",
				"reply|First I look at the rate.",
				"tool|cat rate.txt|failed|Exit code 1\ncat: rate.txt: No such file or directory",
				"tool|/w/shop/rate.txt\n+seven percent|ok|Successfully created and wrote to new file: /w/shop/rate.txt.",
				"tool|/w/shop/rate.txt\n-seven\n+eight|ok|The file: /w/shop/rate.txt has been updated. Showing lines 1-2 of 2 from the edited file:\n\n---\n\neight percent",
				"tool|/w/shop/rate.txt|ok|eight percent",
				"tool|cat rate.txt|ok|eight percent",
				"reply|The wombat tariff now comes from rate.txt.",
				"prompt|Send a scout",
				"tool|Scout\nLook for other animals|ok",
				"report|The quokka is the only other animal.",
				"reply|The scout found the quokka.",
				"sub|task|Look for other animals",
				"sub|reply|The quokka is the only other animal.",
			)
			conformance.Expect(t, ix, conformance.Spent, "qwen3-coder-plus 9 9000 207 0 2700")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 2")
			conformance.Expect(t, ix, conformance.Links, "fork-of "+origin)
		},
	})
}

func TestOlderReleasesAndHooks(t *testing.T) {
	home := t.TempDir()
	conformance.Append(".qwen/projects/p/chats/s.jsonl", `{"uuid":"1","type":"user","message":{"parts":[{"text":"build it"},{"text":"<qwen:user-prompt-submit-context>x"}]}}
{"uuid":"2","type":"assistant","model":"openai","usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":7,"thoughtsTokenCount":5,"totalTokenCount":17},"message":{"parts":[{"functionCall":{"id":"c","name":"run_shell_command","args":{"command":"make"}}}]}}
{"uuid":"3","type":"tool_result","toolCallResult":{"status":"success"},"message":{"parts":[{"functionResponse":{"id":"c","response":{"output":"Command: make\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: (none)\n\n&lt;lore-recall&gt;\nbefore\n&lt;/lore-recall&gt;"}}}]}}
{"uuid":"4","type":"assistant","model":"gemini","usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":7,"thoughtsTokenCount":5,"totalTokenCount":22}}
`)(t, home)
	ix := conformance.Index(t, home, newAgent)
	conformance.Expect(t, ix, conformance.Said, "prompt|build it", "tool|make|failed|Exit code 2\nno rule")
	conformance.Expect(t, ix, conformance.Spent, "gemini 1 10 12 0 0", "openai 1 10 7 0 0")
}
