package keeper

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"lore/internal/index/ingest"
)

func TestEntriesThatDoNotMatterCountAgainstTheOpenFiles(t *testing.T) {
	few, many := t.TempDir(), t.TempDir()
	for i := range mostOpenFiles {
		if err := os.WriteFile(filepath.Join(many, strconv.Itoa(i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w := newWatcher(func(string, string) {})
	defer w.stop()
	w.opensFiles = true
	nothingMatters := func(string) bool { return false }
	if w.follow([]ingest.Watch{{Path: few, Matters: nothingMatters}}); w.isPolling() {
		t.Fatal("it polls for an empty folder")
	}
	if w.follow([]ingest.Watch{{Path: many, Matters: nothingMatters}}); !w.isPolling() {
		t.Error("it watches a folder that would keep too many files open")
	}
}
