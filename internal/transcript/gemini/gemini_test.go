package gemini_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/gemini"
)

const (
	fixture  = "testdata/home"
	mainFile = ".gemini/tmp/shop/chats/session-1-one.jsonl"
)

func newAgent(cfg *config.Config) transcript.Agent { return gemini.New(cfg) }

func TestConformance(t *testing.T) {
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, fixture),
		AddUnknown: conformance.Append(mainFile, `{"id":"new","type":"hologram"}`+"\n"),
		Prompt:     "tariff", Secret: "quokka",
	})
}

func TestFormat(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	s := conformance.Index(t, home, newAgent).Store
	for _, c := range []struct {
		rule, query string
		want        []string
	}{
		{
			"the last version wins, a rewind withdraws, and a compaction loses and repeats nothing",
			"SELECT concat_ws('|', type, text, nullif(outcome, ''), nullif(output, '')) FROM whole_message WHERE source_id = (SELECT main_source FROM session WHERE key = 'one') ORDER BY seq",
			[]string{
				"title|The tariff",
				"injected|<session_context>\n- **Workspace Directories:**\n  - /w/told\n</session_context>",
				"prompt|fix the café's tariff",
				"injected|<system_note>Hurry.</system_note>",
				"thinking|Plan\nBuild first.",
				"reply|Building.",
				"tool|make|failed|Exit code 2\nquokka is undefined",
				"tool|rate.go\n-old\n+new|ok|Edited",
				"tool|Check it|ok",
				"report|Sound.",
				"tool|query: rate|ok",
				"notice|Update available",
				"compaction|Context compacted",
				"summary|<state_snapshot>So far.</state_snapshot>",
				"reply|Fixed.",
			},
		},
		{
			"an edit has its change",
			"SELECT DISTINCT path || ' ' || action FROM file_touch JOIN file ON file.id = file_id WHERE fingerprint <> 0",
			[]string{"/w/shop/rate.go edit"},
		},
		{
			"the folder is from the marker, the registry or the context",
			"SELECT key || ' ' || dir FROM session ORDER BY key",
			[]string{"one /w/shop", "three /w/told", "two /w/mill"},
		},
		{
			"a compaction written as lines and a patch loses and repeats nothing",
			"SELECT text FROM messages WHERE session_id = 'three' AND type = 'prompt' ORDER BY timestamp",
			[]string{"where am I", "and now"},
		},
		{
			"both forms of a session are one",
			"SELECT text FROM messages WHERE session_id = 'two' ORDER BY timestamp",
			[]string{"grind the rye", "Ground.", "now the oats"},
		},
		{
			"the log is the main form",
			"SELECT name || ' ' || session.messages FROM session JOIN source ON source.id = main_source WHERE key = 'two'",
			[]string{"session-2-two.jsonl 3"},
		},
		{
			"a response counts once, even if rewound",
			"SELECT concat_ws(' ', count(*), sum(input), sum(output), sum(cache_read)) FROM response WHERE payer_id <> 0",
			[]string{"3 123 15 180"},
		},
		{
			"a subagent belongs to its parent",
			"SELECT concat_ws('|', session_id, subagent_id, type) FROM messages WHERE subagent_id <> '' ORDER BY timestamp",
			[]string{"one|child|task", "one|child|reply"},
		},
		{
			"lore's tools are known without their prefix",
			"SELECT action FROM message WHERE call_id = 'd'",
			[]string{"recall"},
		},
	} {
		if got := storetest.Column(t, s, c.query); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.rule, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	seed, err := os.ReadFile(filepath.Join(fixture, mainFile))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(seed))
	f.Fuzz(func(t *testing.T, text string) {
		home := t.TempDir()
		conformance.Append(mainFile, text)(t, home)
		for b, err := range new(gemini.Agent).Read(transcript.Source{Path: filepath.Join(home, mainFile)}, transcript.Checkpoint{}) {
			if err != nil {
				return
			}
			for _, r := range b.Responses {
				if r.Tokens == (transcript.Tokens{}) || min(r.Tokens.Input, r.Tokens.Output, r.Tokens.CacheRead, r.Tokens.CacheWrite5m) < 0 {
					t.Errorf("a response has the tokens %+v", r.Tokens)
				}
			}
		}
	})
}
