package pi_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/conformance"
	"lore/internal/transcript/pi"
)

const (
	fixture  = "testdata/home"
	mainFile = ".pi/agent/sessions/--w-shop--/2026-03-01_origin.jsonl"
)

func newAgent(cfg *config.Config) transcript.Agent { return pi.New(cfg) }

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
			"entries become messages",
			"SELECT concat_ws('|', type, text, nullif(outcome, ''), nullif(output, '')) FROM whole_message WHERE source_id = (SELECT main_source FROM session WHERE key = 'origin') ORDER BY seq",
			[]string{
				"title|The tariff",
				"prompt|fix the café's tariff",
				"thinking|Build first.",
				"tool|make|failed|Exit code 2\nquokka is undefined",
				"tool|rate.go\n-old\n+new|ok|Edited",
				"notice|Request was aborted",
				"tool|ls|ok|rate.go",
				"compaction|Context compacted at 900 tokens",
				"summary|So far.",
				"command|/skill:review rate.go",
				"injected|<skill name=\"review\" location=\"/s\">\nLook hard.\n</skill>",
				"reply|Fixed.",
			},
		},
		{
			"an edit has its change",
			"SELECT DISTINCT path || ' ' || action FROM file_touch JOIN file ON file.id = file_id WHERE fingerprint <> 0",
			[]string{"/w/shop/rate.go edit"},
		},
		{
			"a fork owns only what it added",
			"SELECT concat_ws('|', type, text, nullif(outcome, ''), nullif(output, '')) FROM whole_message WHERE source_id = (SELECT main_source FROM session WHERE key = 'fork') ORDER BY seq",
			[]string{"prompt|try another way", "reply|Tried."},
		},
		{
			"a fork names its origin",
			"SELECT relation || ' ' || other_session FROM link",
			[]string{"fork-of origin"},
		},
		{
			"a copied response counts once, and an empty one not at all",
			"SELECT concat_ws(' ', key, input, output, cache_write_5m, cache_read) FROM response JOIN session ON main_source = payer_id ORDER BY input",
			[]string{"origin 1 2 10 100", "origin 3 4 10 100", "fork 5 6 10 100"},
		},
		{
			"pi's dollars are a running total without the inherited ones",
			"SELECT key || ' ' || usd FROM client_cost JOIN session ON main_source = source_id ORDER BY usd",
			[]string{"origin 0.25", "origin 0.75", "fork 1.0"},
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
		for b, err := range new(pi.Agent).Read(transcript.Source{Path: filepath.Join(home, mainFile)}, transcript.Checkpoint{}) {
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
