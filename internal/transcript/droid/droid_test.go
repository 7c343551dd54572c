package droid_test

import (
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/droid"
)

func newAgent(cfg *config.Config) transcript.Agent { return droid.New(cfg) }

const (
	origin = "9d6ccd48-ed8f-4425-80f2-c231b5d76cac"
	folder = ".factory/sessions/-w-shop/"
)

// The fixture was recorded from Droid 0.215.0: a session, and a fork of it that starts a subagent.
func TestConformance(t *testing.T) {
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, "testdata/home"), Prompt: "wombat", Secret: "percent",
		AddUnknown: conformance.Append(folder+origin+".jsonl", `{"type":"hologram"}`+"\n"),
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, "SELECT text FROM messages WHERE type = 'prompt' ORDER BY 1", "Send a scout", "Set up the wombat tariff")
			conformance.Expect(t, ix, "SELECT outcome || ' ' || output FROM whole_message WHERE action = 'shell' ORDER BY seq",
				"failed Exit code 1\ncat: rate.txt: No such file or directory", "ok eight percent")
			conformance.Expect(t, ix, "SELECT text FROM whole_message WHERE type = 'report'", "The quokka is the only other animal.")
			conformance.Expect(t, ix, "SELECT count(*) FROM session", "2")
			conformance.Expect(t, ix, conformance.Spent, "claude-sonnet-4-6 3 9000 207 0 2700")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 2")
			conformance.Expect(t, ix, conformance.Links, "fork-of "+origin)
		},
	})
}

func TestATotalThatGrowsCountsOnce(t *testing.T) {
	line := func(id, role, text string) conformance.Step {
		return conformance.Append(folder+"s.jsonl", `{"type":"message","id":"`+id+`","timestamp":"2026-03-01T10:00:00Z","message":{"role":"`+role+`","content":"`+text+`"}}`+"\n")
	}
	total := func(output string) conformance.Step {
		return conformance.Write(folder+"s.settings.json", `{"model":"gpt-5","tokenUsage":{"inputTokens":5,"outputTokens":`+output+`}}`)
	}
	conformance.Run(t, conformance.Case{
		New: newAgent, Prompt: "wombat", Secret: "wombat", AddUnknown: conformance.Append(folder+"s.jsonl", `{"type":"hologram"}`+"\n"),
		Steps: []conformance.Step{line("1", "user", "the wombat"), line("2", "assistant", "One."), total("10"), line("3", "assistant", "Two."), total("30")},
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, conformance.Spent, "gpt-5 1 5 30 0 0")
		},
	})
}
