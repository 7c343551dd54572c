package copilot_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/copilot"
)

const (
	fixture  = "testdata/home"
	mainFile = ".copilot/session-state/one/events.jsonl"
)

func newAgent(cfg *config.Config) transcript.Agent { return copilot.New(cfg) }

func TestConformance(t *testing.T) {
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, fixture),
		AddUnknown: conformance.Append(mainFile, `{"type":"hologram"}`+"\n"),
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
			"events become messages",
			"SELECT concat_ws('|', type, text, nullif(outcome, ''), nullif(output, '')) FROM whole_message WHERE source_id = (SELECT main_source FROM session WHERE key = 'one') ORDER BY seq",
			[]string{
				"prompt|fix the café's tariff",
				"thinking|Build first.",
				"reply|Building.",
				"tool|make|failed|Exit code 2\nquokka is undefined",
				"tool|rate.go\n-old\n+new|refused|The user rejected this tool call. ",
				"answer|use a patch",
				"tool|rate.go\n-old\n+new|ok|Patched",
				"tool|Review\nCheck it|ok",
				"task|Check it",
				"reply|Sound.",
				"report|Sound.",
				"compaction|Context compacted at 900 tokens",
				"summary|So far.",
			},
		},
		{
			"an edit has its change",
			"SELECT DISTINCT path || ' ' || action FROM file_touch JOIN file ON file.id = file_id WHERE fingerprint <> 0",
			[]string{"/w/shop/rate.go edit"},
		},
		{
			"both layouts are read",
			"SELECT concat_ws('|', key, dir, branch) FROM session ORDER BY key",
			[]string{"flat||", "one|/w/shop|main"},
		},
		{
			"a subagent is a thread",
			"SELECT concat_ws('|', key, agent_type, description, call_id, (SELECT count(*) FROM message WHERE thread = key)) FROM thread",
			[]string{"t|explore|Review|t|2"},
		},
		{
			"usage is a compaction's, and each rise of the totals",
			"SELECT concat_ws(' ', date(at / 1000, 'unixepoch'), model, tariff, input, output, cache_write_5m, cache_read) FROM response ORDER BY at",
			[]string{"2026-03-01 gpt-5-mini 8 7 3 0 2", "2026-03-01 gpt-5-mini 8 35 10 5 60", "2026-03-03 gpt-5-mini 8 20 4 0 30"},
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
		for b, err := range new(copilot.Agent).Read(transcript.Source{Path: filepath.Join(home, mainFile)}, transcript.Checkpoint{}) {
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
