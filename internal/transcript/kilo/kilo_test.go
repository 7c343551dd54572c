package kilo_test

import (
	"os"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/kilo"
)

func newAgent(cfg *config.Config) transcript.Agent { return kilo.New(cfg) }

// The rows were recorded from Kilo 7.7.9: a session that starts a subagent.
func TestConformance(t *testing.T) {
	const database = ".local/share/kilo/kilo.db"
	recorded, err := os.ReadFile("testdata/kilo.sql")
	if err != nil {
		t.Fatal(err)
	}
	task := conformance.InEditor(t, "Code", "globalStorage/kilocode.kilo-code/tasks/old/api_conversation_history.json")
	conformance.Run(t, conformance.Case{
		New: newAgent, Prompt: "wombat", Secret: "percent",
		Steps: append(conformance.SQL(database, string(recorded)),
			conformance.Write(task, `[{"role":"user","ts":1700000000000,"content":"<task>An older task</task>"}]`)),
		AddUnknown: conformance.SQL(database, `INSERT INTO part SELECT 'z', id, session_id, 0, 0, '{"type":"hologram"}' FROM message ORDER BY time_created DESC LIMIT 1`)[0],
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, "SELECT text FROM whole_message WHERE type = 'prompt' ORDER BY at", "An older task", `"Set up the wombat tariff"`, `"Send a scout"`)
			conformance.Expect(t, ix, "SELECT outcome FROM whole_message WHERE action = 'shell' ORDER BY seq", "failed", "ok")
			conformance.Expect(t, ix, conformance.Spent, "gpt-4.1 9 9000 207 0 2700")
			conformance.Expect(t, ix, conformance.Edited, "/w/shop/rate.txt 2")
		},
	})
}
