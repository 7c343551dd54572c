package aider_test

import (
	"os"
	"strings"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/aider"
	"lore/internal/transcript/conformance"
)

func newAgent(cfg *config.Config) transcript.Agent { return aider.New(cfg) }

const history = conformance.ProjectFolder + "/.aider.chat.history.md"

// The fixture was recorded from Aider 0.86.2. Markdown has no record that could be unknown.
func TestConformance(t *testing.T) {
	recorded, err := os.ReadFile("testdata/history.md")
	if err != nil {
		t.Fatal(err)
	}
	var steps []conformance.Step
	for line := range strings.Lines(string(recorded)) {
		steps = append(steps, conformance.Append(history, line[:len(line)/2]), conformance.Append(history, line[len(line)/2:]))
	}
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: steps, Prompt: "wombat", Secret: "quokka",
		Check: func(t *testing.T, ix *ingest.Indexer) {
			conformance.Expect(t, ix, strings.Replace(conformance.Said, "WHERE", "WHERE type <> 'reply' AND", 1),
				"tool|cat rate.txt|ended",
				"prompt|Set up the wombat tariff", "tool|rate.txt\n+seven percent|ok", "notice|Commit 8464a49 feat: Add the rate", "tool|cat rate.txt|ended",
				"prompt|Make it eight", "tool|rate.txt\n-seven percent\n+eight percent|ok", "notice|Commit 4546253 fix: Raise the rate",
				"tool|cat nothing.txt|failed", "command|/undo", "notice|Removed: 4546253 fix: Raise the rate")
			conformance.Expect(t, ix, "SELECT count(*) FROM whole_message WHERE type = 'reply' AND text LIKE '%> A quotation%#### A heading in the reply'", "1")
			conformance.Expect(t, ix, conformance.Spent, "openai/gpt-4.1 3 3900 69 0 0")
			conformance.Expect(t, ix, "SELECT count(*) FROM edit", "2")
		},
	})
}

func TestOtherForms(t *testing.T) {
	home := t.TempDir()
	conformance.Write(history, strings.NewReplacer("\n", "\r\n", "·", "  ", "'", "`").Replace(`
# aider chat started at 2026-03-01 10:00:00

> aider --message two
lines·
> Model: sonnet with whole edit format·

#### two·
#### lines·

<thinking-content-7b>
Easy.
</thinking-content-7b>

**rate.txt**
'''
seven
'''

> Tokens: 12k sent, 1.5k cache write, 10k cache hit, 16 received.
Cost: $0.25 message, $0.25 session.·
> Applied edit to docs/rate.txt·
`))(t, home)
	ix := conformance.Index(t, home, newAgent)
	conformance.Expect(t, ix, conformance.Said, "prompt|two\nlines", "thinking|Easy.", "reply|**rate.txt**\n```\nseven\n```", "tool|docs/rate.txt\n+seven|ok")
	conformance.Expect(t, ix, conformance.Spent, "sonnet 1 500 16 1500 10000")
	conformance.Expect(t, ix, "SELECT usd FROM client_cost", "0.25")
}
