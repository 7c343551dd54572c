package original_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lore/internal/index/original"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript"
	"lore/internal/transcript/claude"
	"lore/internal/transcript/conformance"
)

// A transcript can change between catching up and reading, which no command can be made to show.
func TestAnotherRecordIsNeverShown(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 500)
	call := `{"type":"assistant","uuid":"a1","message":{"content":[{"type":"tool_use","id":"c1","name":"Bash","input":{"command":"make"}}]}}` + "\n"
	result := `{"type":"user","uuid":"u1","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"` + filler + "middle " + filler + `"}]}}` + "\n"
	home := t.TempDir()
	projects := filepath.Join(home, "projects")
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(projects, "-w", "s.jsonl"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(filepath.Join(projects, "-w"), 0o700); err != nil {
		t.Fatal(err)
	}
	write(call + result)
	ix := conformance.Index(t, home, func(*config.Config) transcript.Agent { return claude.New(home, []string{projects}) })

	for _, c := range []struct {
		name, content string
		isFound       bool
	}{
		{"unchanged", call + result, true},
		{"moved down", "{}\n" + call + result, true},
		{"result first", result + call, true},
		{"another middle", call + strings.Replace(result, "middle", "muddle", 1), false},
		{"another call", strings.ReplaceAll(call+result, "c1", "c2"), false},
		{"cut short", call, false},
		{"emptied", "", false},
	} {
		write(c.content)
		var wholes []original.Whole
		err := ix.Store.Read(func(tx *store.Tx) error {
			rows, err := store.Column[int64](tx, "SELECT id FROM message")
			if err != nil {
				return err
			}
			finder := original.NewFinder(tx, ix.Agents, ix.Config.StateDir)
			defer finder.Close()
			wholes, err = finder.WholeTexts(rows)
			return err
		})
		if err != nil || len(wholes) != 1 {
			t.Fatal(c.name, len(wholes), err)
		}
		if got := wholes[0]; strings.Contains(got.Output, "ddle") != c.isFound || (got.Lost == "") != c.isFound {
			t.Errorf("%s: %d bytes, lost because %q", c.name, len(got.Output), got.Lost)
		}
	}
}
