package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	usualNotes = 1_000
	vaultNotes = 10_000
	loreStats  = "lore: stats of a 10,000-note vault"
)

// vaultOf returns a vault of so many notes. It is away from ~/lore, so that the other jobs do not index it.
func (b *bench) vaultOf(notes int) (string, error) {
	root := filepath.Join(b.home, fmt.Sprint("vault", notes))
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	return root, writeVault(root, notes)
}

func (b *bench) timeVault() error {
	root, err := b.vaultOf(vaultNotes)
	if err != nil {
		return err
	}
	for range 3 {
		out, err := b.time(loreStats, b.lore, "stats", "--vault", root)
		if err != nil {
			return err
		}
		if !strings.Contains(out, fmt.Sprintln("open deferred:", vaultNotes/5)) {
			return errors.New("lore miscounted the vault")
		}
	}
	return nil
}

// writeVault writes notes of 2 kB in month folders, half of them with Obsidian's frontmatter.
func writeVault(root string, notes int) error {
	kinds := [][3]string{{"deferred", "deferred", "open"}, {"lessons", "lesson", "active"}, {"dead-ends", "dead-end", "active"}, {"sessions", "session", "complete"}, {"radar", "radar", "active"}}
	dialects := []string{"status: %s\nsubsystems: [auth, api]\nnext-check: when: it ships", "status: \"%s\"\nsubsystems:\n  - auth\n  - api\nnext-check: 'when: it ships'"}
	body := strings.Repeat("\n## Section\n"+strings.Repeat("A line of prose about what happened, and why.\n", 10), 4)
	for i := range notes {
		kind := kinds[i%len(kinds)]
		dir := filepath.Join(root, kind[0], fmt.Sprintf("2026-%02d", 1+i%12))
		text := fmt.Sprintf("---\ntype: %s\nproject: shop\n"+dialects[i%2]+"\n---\n%s", kind[1], kind[2], body)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		path := filepath.Join(dir, fmt.Sprintf("note-%d.md", i))
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			return err
		}
	}
	return nil
}
