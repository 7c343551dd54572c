package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"lore/internal/store"
	"lore/internal/upkeep/demo"
)

const (
	loreBlame = "lore: blame of a 2,000-line file"
	gitBlame  = "git: blame of that file"
)

// The blamed file is written by so many sessions, each of which adds a function of 20 lines.
const blameSessions = 100

// timeBlame takes its repository away again, so that no other job runs git.
func (b *bench) timeBlame() (err error) {
	repository, transcripts := filepath.Join(b.home, "ledger"), filepath.Join(b.liveFolder(), "ledger")
	defer func() { err = errors.Join(err, os.RemoveAll(repository)) }()
	if err := b.measureFingerprints(); err != nil {
		return err
	}
	if err := b.writeBlamed(repository, transcripts); err != nil {
		return err
	}
	if _, err := b.output(b.lore, "index"); err != nil {
		return err
	}
	file := filepath.Join(repository, "ledger.go")
	for range 5 {
		if _, err := b.time(gitBlame, "git", "-C", repository, "blame", "ledger.go"); err != nil {
			return err
		}
		out, err := b.time(loreBlame, b.lore, "blame", file)
		if err != nil {
			return err
		}
		if !strings.Contains(out, fmt.Sprintf("2,000 traced to %d sessions", blameSessions)) {
			return errors.New("lore did not trace the whole file")
		}
		if _, err := b.time("lore: blame of one line of it", b.lore, "blame", file+":1000"); err != nil {
			return err
		}
		if _, err := b.time("lore: what landed in its repository", b.lore, "report", "--project", repository); err != nil {
			return err
		}
	}
	return nil
}

// writeBlamed has each session's function committed by hand an hour after it.
func (b *bench) writeBlamed(repository, transcripts string) error {
	var script, commits, content strings.Builder
	for n := range blameSessions {
		at, function := time.Date(2026, 1, 1+n, 9, 0, 0, 0, time.UTC), ledgerFunction(n)
		fmt.Fprintf(&script, "session %08x-0000-4000-8000-000000000000 %s main claude-sonnet-4-6 %s\n", n, repository, at.Format(time.RFC3339))
		fmt.Fprintf(&script, "user Post the entries of book %d to the ledger.\nedit ledger.go\n", n)
		for line := range strings.Lines(function) {
			script.WriteString("\t+" + line)
		}
		script.WriteString("ok The file has been updated.\n")
		content.WriteString(function)
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 4\nPost\nM 644 inline ledger.go\ndata %d\n%s\n",
			at.Add(time.Hour).Unix(), content.Len(), content.String())
	}
	for _, args := range [][]string{{"init", "--quiet", "--initial-branch=main", repository}, {"-C", repository, "fast-import", "--quiet"}, {"-C", repository, "reset", "--quiet", "--hard"}} {
		cmd := exec.Command("git", args...)
		cmd.Env, cmd.Stdin = b.environment(), strings.NewReader(commits.String())
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args, err, out)
		}
	}
	return demo.Write(transcripts, script.String(), time.Now())
}

// ledgerFunction has lines of its own among those that every function has.
func ledgerFunction(n int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// postBook%[1]d posts the entries of book %[1]d.\nfunc postBook%[1]d(ctx context.Context, l *Ledger) error {\n", n)
	for entry := range 3 {
		fmt.Fprintf(&text, "\tentry%[2]d, err := l.Load(ctx, %[1]d, %[2]d)\n\tif err != nil {\n\t\treturn err\n\t}\n\tl.total += entry%[2]d.Amount * %[1]d\n", n, entry)
	}
	text.WriteString("\treturn nil\n}\n\n")
	return text.String()
}

// measureFingerprints counts the pages that deleting them frees, in a transaction that it does not keep.
func (b *bench) measureFingerprints() error {
	s, err := store.Open(b.loreHome())
	if err != nil {
		return err
	}
	defer s.Close()
	tx, err := s.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	const pagesInUse = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
	with, err := store.Value[float64](tx, pagesInUse)
	if err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM edit"); err != nil {
		return err
	}
	without, err := store.Value[float64](tx, pagesInUse)
	b.fingerprintShare = with/without - 1
	return err
}
