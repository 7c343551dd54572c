package tome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAPartOfAHugeTomeIsHeldAtOnce(t *testing.T) {
	shelf := Shelf{t.TempDir()}
	if _, err := shelf.Create("log"); err != nil {
		t.Fatal(err)
	}
	entry := `{"content": "` + strings.Repeat("x", 1<<20) + `"},`
	text := `{"entries": [` + strings.Repeat(entry, 32) + `{"content": "last"}]}`
	if err := os.WriteFile(filepath.Join(shelf.Dir(), "log.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := shelf.Entries("log", Filter{}); err == nil || !strings.Contains(err.Error(), "more than 32 MiB") {
		t.Errorf("all of it gave %v", err)
	}
	if entries, err := shelf.Entries("log", Filter{Last: 1}); err != nil || len(entries) != 1 || entries[0].Content != "last" {
		t.Errorf("the last gave %d entries, %v", len(entries), err)
	}
}
