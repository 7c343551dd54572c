// Package ingesttest makes a store from transcripts, for tests that must set what no command lets a user set.
package ingesttest

import (
	"os"
	"path/filepath"
	"testing"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/transcript/agents"
)

// Read indexes Claude Code transcripts, which are given by their sessions' ids, and lets a test read the store.
func Read(t *testing.T, transcripts map[string][]byte, read func(*store.Tx)) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	folder := filepath.Join(home, ".claude", "projects", "-w")
	must(os.MkdirAll(folder, 0o700))
	for session, lines := range transcripts {
		must(os.WriteFile(filepath.Join(folder, session+".jsonl"), lines, 0o600))
	}
	cfg, err := config.Load(func(name string) string { return map[string]string{"HOME": home}[name] })
	must(err)
	s, err := store.Open(cfg.StateDir)
	must(err)
	defer s.Close()
	_, err = (&ingest.Indexer{Store: s, Config: cfg, Agents: agents.All(cfg)}).Index(t.Context(), ingest.Options{})
	must(err)
	must(s.Read(func(tx *store.Tx) error {
		read(tx)
		return nil
	}))
}
