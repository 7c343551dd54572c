package codex_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"lore/internal/index/ingest"
	"lore/internal/store/storetest"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/codex"
	"lore/internal/transcript/conformance"
)

// The fixture's sessions end in a (a parent), b (its subagent), c (its fork) and d (the earliest format).
const (
	fixture  = "testdata/home"
	day      = ".codex/sessions/2026/03/01/"
	parent   = day + "rollout-019d0000-1000-7000-8000-00000000000a.jsonl"
	subagent = day + "rollout-019d0000-3000-7000-8000-00000000000b.jsonl"
	fork     = day + "rollout-019d0000-5000-7000-8000-00000000000c.jsonl"

	charges = `SELECT concat_ws(' ', substr(name, 44, 1), sum(input), sum(cache_read), sum(cache_write_5m), sum(output))
		FROM response JOIN source ON source.id = payer_id GROUP BY name ORDER BY 1`
)

var chargedOnce = []string{"a 160 140 0 30", "b 100 200 0 5", "c 20 20 10 7"}

func newAgent(cfg *config.Config) transcript.Agent { return codex.New(cfg) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(fixture, name))
	must(t, err)
	return data
}

func indexFixture(t *testing.T) (home string, ix *ingest.Indexer) {
	t.Helper()
	home = t.TempDir()
	must(t, os.CopyFS(home, os.DirFS(fixture)))
	return home, conformance.Index(t, home, newAgent)
}

func indexAgain(t *testing.T, ix *ingest.Indexer) {
	t.Helper()
	_, err := ix.Index(t.Context(), ingest.Options{})
	must(t, err)
}

func expect(t *testing.T, ix *ingest.Indexer, query string, want ...string) {
	t.Helper()
	if got := storetest.Column(t, ix.Store, query); !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

func TestConformance(t *testing.T) {
	conformance.Run(t, conformance.Case{
		New: newAgent, Steps: conformance.Growing(t, fixture),
		AddUnknown: conformance.Append(parent, `{"type":"hologram","payload":{}}`+"\n"),
		Prompt:     "tariff", Secret: "quokka",
	})
}

func TestEachMessageIsStoredOnceWithItsOwner(t *testing.T) {
	_, ix := indexFixture(t)
	const owned = " FROM whole_message message JOIN source ON source.id = source_id WHERE "
	expect(t, ix, "SELECT concat_ws(' ', substr(name, 44, 1), type, text)"+owned+"type NOT IN ('tool', 'injected') ORDER BY name, seq",
		"a prompt fix the café's tariff", "a thinking Build first.", "a reply Fixed.", "b task review it",
		"c prompt now test it", "c compaction Conversation compacted", "c summary So far: a tariff.",
		"d prompt list the files", "d reply Fixed.")
	expect(t, ix, "SELECT concat_ws(' ', substr(name, 44, 1), tool, action, outcome)"+owned+"type = 'tool' ORDER BY name, seq",
		"a exec_command shell failed", "a write_stdin other ok", "a apply_patch edit ok", "a mcp__lore__search recall ok",
		"a spawn_agent delegate ok", "b shell_command shell refused", "c exec shell started", "c apply_patch write ok", "d shell shell failed")
	expect(t, ix, "SELECT text || ': ' || output FROM whole_message WHERE action = 'shell' AND outcome <> 'refused' ORDER BY 1",
		"go test: FAIL", "ls x: Exit code 1\nno x", "make: Exit code 2\nquokka is undefined\nmake: stopped")
	expect(t, ix, "SELECT path FROM file ORDER BY 1", "/w/shop/new.go", "/w/shop/rate.go")
	expect(t, ix, "SELECT concat_ws(' ', substr(key, -1), dir, title) FROM session ORDER BY key",
		"a /w/shop The tariff", "c /w/shop fix the café's tariff (new.go, rate.go)", "d /w/old list the files")
	expect(t, ix, "SELECT substr(spawned, -1) FROM message WHERE spawned <> ''", "b")
	expect(t, ix, "SELECT relation FROM link", "fork-of")
}

func TestAReplayIsChargedOnceInAnyOrder(t *testing.T) {
	for _, order := range [][]string{{parent, subagent, fork}, {fork, subagent, parent}, {subagent, parent, fork}} {
		home := t.TempDir()
		ix := conformance.Index(t, home, newAgent)
		for _, name := range order {
			conformance.Append(name, string(contentOf(t, name)))(t, home)
			indexAgain(t, ix)
		}
		expect(t, ix, charges, chargedOnce...)
	}
}

func TestEqualCountsOfUnrelatedSessionsBothStand(t *testing.T) {
	home, ix := indexFixture(t)
	other := strings.NewReplacer("019d0000", "019e0000", "0000a", "0000e")
	conformance.Append(other.Replace(parent), other.Replace(string(contentOf(t, parent))))(t, home)
	indexAgain(t, ix)
	expect(t, ix, charges, append(slices.Clone(chargedOnce), "e 160 140 0 30")...)
}

func TestMovingAndCompressingMakeNoTwin(t *testing.T) {
	home, ix := indexFixture(t)
	check := func() {
		t.Helper()
		indexAgain(t, ix)
		expect(t, ix, charges, chargedOnce...)
		expect(t, ix, "SELECT count(*) || ' ' || sum(gone) FROM source WHERE session_id <> 0", "4 0")
	}
	plain, archived := filepath.Join(home, parent), filepath.Join(home, ".codex", "archived_sessions", filepath.Base(parent)+".zst")
	must(t, os.WriteFile(plain+".zst", zstd.EncodeTo(nil, contentOf(t, parent)), 0o600))
	check()
	must(t, os.Remove(plain))
	check()
	must(t, os.Mkdir(filepath.Dir(archived), 0o700))
	must(t, os.Rename(plain+".zst", archived))
	check()
	must(t, os.Remove(archived))
	must(t, os.WriteFile(plain, contentOf(t, parent), 0o600))
	check()
}

func TestAScriptThatPrintsAResultGivesItsExitCode(t *testing.T) {
	home, ix := indexFixture(t)
	conformance.Append(fork, `{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"c8","name":"exec","input":"text(await tools.exec_command({cmd: 'go vet'}))"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"c8","output":[{"text":"Script completed\nOutput:\n"},{"text":"{\"exit_code\":3,\"output\":\"a\\nb\"}"}]}}
`)(t, home)
	indexAgain(t, ix)
	expect(t, ix, "SELECT outcome || ': ' || output FROM whole_message WHERE text = 'go vet'", "failed: Exit code 3\na\nb")
}

func FuzzRead(f *testing.F) {
	f.Add(contentOf(f, subagent))
	f.Add(contentOf(f, fork))
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "rollout-x.jsonl")
		must(t, os.WriteFile(path, data, 0o600))
		for b, err := range new(codex.Agent).Read(transcript.Source{Path: path}, transcript.Checkpoint{}) {
			if err == nil && b.Session == "" && len(b.Messages)+len(b.Responses) > 0 {
				t.Fatal("records belong to no session")
			}
		}
	})
}
