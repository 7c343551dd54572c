package ingest

import (
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/text/diff"
	"lore/internal/transcript"
)

// These numbers are in exports and in other people's stores. If one changes, history counts twice.
func TestFingerprintsNeverChange(t *testing.T) {
	call := transcript.Call{ID: "c1", Name: "Edit", Action: transcript.Edit, Outcome: transcript.Succeeded, Output: "done"}
	edit := []transcript.FileTouch{{Path: "a.go", Changes: []transcript.Change{{Before: "x", After: "y"}}}}
	for want, m := range map[int64]transcript.Message{
		58298775252:   {Type: transcript.Prompt, Text: "deploy with password=hunter2hunter2"},
		1029514563161: {Type: transcript.Tool, Text: "a.go", Call: call, Files: edit},
	} {
		if got := prepareMessage("claude", &m).fingerprint; got != want {
			t.Errorf("%q: got %d, want %d", m.Text, got, want)
		}
	}
}

func TestFingerprintCoversWhatIsMaskedOrCut(t *testing.T) {
	of := func(output string) preparedMessage {
		return prepareMessage("claude", &transcript.Message{Type: transcript.Tool, Call: transcript.Call{Name: "Bash", Output: output}})
	}
	ends := strings.Repeat("word ", 1000)
	for _, pair := range [][2]string{
		{ends + "apple" + ends, ends + "mango" + ends},
		{"https://u:k3Jd92LmQx@h.test", "https://u:7TzR5vB8nY@h.test"},
	} {
		a, b := of(pair[0]), of(pair[1])
		if a.Call.Output != b.Call.Output || a.fingerprint == b.fingerprint {
			t.Errorf("%.60q: stored alike is %v, and the fingerprints are %d and %d", a.Call.Output, a.Call.Output == b.Call.Output, a.fingerprint, b.fingerprint)
		}
	}
}

func TestCouldBeOneText(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"same", "same"}:                            true,
		{"same", "other"}:                           false,
		{"key=* now", "key=abc now"}:                true,
		{"key=* now", "key=abc later"}:              false,
		{"a=* b=* c", "a=1 b=2 c"}:                  true,
		{"a=* b=* c", "a=1 x=2 c"}:                  false,
		{"a=* b=2 c", "a=1 b=* c"}:                  true,
		{"a=* b=2 c", "z=1 b=* c"}:                  false,
		{"head of it~the tail", "head~tail"}:        true,
		{"head k=[REDA~tail", "head k=ab~ED] tail"}: true,
		{"head~tail", "head~end"}:                   false,
		{"ab*ba", "aba"}:                            false,
	} {
		spell := strings.NewReplacer("*", "[REDACTED]", "~", diff.CutMark).Replace
		a, b := spell(pair[0]), spell(pair[1])
		if couldBeOneText(a, b) != want || couldBeOneText(b, a) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestAForkOfHistoryWithFormerFingerprintsAddsNothingTwice(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	shared := prompt("u1", "the code is 1234") + prompt("u2", "plain")
	write(t, filepath.Join(root, "p", "origin.jsonl"), shared+prompt("u3", "only here"))
	index(t, ix)
	exec(t, ix, "UPDATE message SET content_hash = -id, own_text = replace(own_text, '1234', '[REDACTED]')",
		"INSERT INTO store_fact (name, value) VALUES ('"+formerFingerprintsFact+"', 1)")

	write(t, filepath.Join(root, "p", "fork.jsonl"), shared+prompt("u3", "the same id, and other words"))
	index(t, ix)
	expect(t, ix, texts, "only here", "plain", "the code is 1234", "the same id, and other words")
}

func TestARecordThatANewTranscriptRepeatsIsStoredOnce(t *testing.T) {
	root := t.TempDir()
	ix := newIndexer(t, root, true)
	call := `{"type":"assistant","uuid":"a","message":{"content":[{"type":"text","text":"socket"}]}}` + "\n"
	write(t, filepath.Join(root, "p", "s.jsonl"), prompt("u1", "again")+call+prompt("u1", "again")+call+prompt("u1", "again"))
	index(t, ix)
	expect(t, ix, "SELECT text || count(*) FROM placement LEFT JOIN whole_message ON id = message_id GROUP BY text", "again3", "socket2")
}
