package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lore/internal/system/safefile"
)

// A vaultHome is a home with a vault, in which hooks do no indexing.
type vaultHome struct {
	*testing.T
	dir string
}

func newVaultHome(t *testing.T) vaultHome {
	h := vaultHome{t, t.TempDir()}
	h.write(".claude/lore/config.json", `{"ingest": false, "auto_backfill": false}`)
	h.write("lore/harvest-pending.md", "# Harvest pending\n")
	return h
}

func (h vaultHome) write(below, text string) {
	path := filepath.Join(h.dir, below)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		h.Fatal(err)
	}
}

// read returns the text of all the files that match.
func (h vaultHome) read(pattern string) (text string) {
	paths, _ := filepath.Glob(filepath.Join(h.dir, pattern))
	for _, path := range paths {
		data, _ := os.ReadFile(path) // a queued change may just have gone
		text += string(data)
	}
	return text
}

func (h vaultHome) lore(input string, args ...string) string {
	cmd := exec.Command("lore", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = h.dir, []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH")}, strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		h.Fatalf("lore %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (h vaultHome) hook(event, session, lesson string) {
	const payload = `{"hook_event_name": %q, "session_id": %q, "agent_type": "Explore", "last_assistant_message": %q}`
	h.lore(fmt.Sprintf(payload, event, session, "Private prose.\n## Harvest candidates\n- lesson: "+lesson), "hook")
}

const queued = ".claude/lore/vault-queue/*.json"

func TestHooksQueueTheirChangesWhileTheVaultIsHeld(t *testing.T) {
	h := newVaultHome(t)
	h.hook("SessionStart", "idle", "")
	err := safefile.Locked(filepath.Join(h.dir, "lore"), func() error {
		h.hook("SessionStart", "busy", "")
		h.hook("SubagentStop", "busy", "Lock first.")
		h.hook("SubagentStop", "busy", "Lock first.")
		h.hook("SubagentStop", "busy", "Use postgres://me:hunter2pass@db/x")
		h.hook("SessionEnd", "busy", "")
		h.hook("SessionEnd", "idle", "")
		if strings.Contains(h.read("lore/harvest-pending.md"), "lesson") {
			t.Error("the vault was changed while it was held")
		}
		if text := h.read(queued); strings.Contains(text, "hunter2") || strings.Contains(text, "Private") {
			t.Errorf("the queue has more than the redacted candidates: %s", text)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}

	// They arrive with no further command.
	for start := time.Now(); h.read(queued) != ""; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("the queue still has %s", h.read(queued))
		}
	}
	if pending := h.read("lore/harvest-pending.md"); strings.Count(pending, "Lock first.") != 1 || strings.Count(pending, "Use postgres") != 1 {
		t.Errorf("the pending harvest is:\n%s", pending)
	}
	if notes := h.read("lore/sessions/*/*.md"); strings.Count(notes, "session_id:") != 1 || !strings.Contains(notes, "session_id: busy") {
		t.Errorf("the session notes are:\n%s", notes)
	}
	if log := h.lore("", "logs"); !strings.Contains(log, "Nothing has been logged") {
		t.Error(log)
	}
}

func TestAHarvestWaitsForADamagedFileToBeMended(t *testing.T) {
	h := newVaultHome(t)
	h.hook("SessionStart", "s", "")
	h.write("lore/harvest-pending.md", "---\nnever closed\n")
	h.hook("SubagentStop", "s", "Mend first.")
	leftByAKill := h.read(queued)

	// Another vault does not take it.
	h.write("other/harvest-pending.md", "")
	h.lore("", "session-note", "--create", "--vault", "other")
	h.write("lore/harvest-pending.md", "")
	h.lore("", "finish", "--session-id", "s")
	h.write(".claude/lore/vault-queue/1.json", leftByAKill)
	h.lore("", "finish", "--session-id", "s")
	everywhere := h.read("*/lessons/*/*.md") + h.read("*/harvest-pending.md") + h.read(queued)
	if !strings.Contains(h.read("lore/lessons/*/*.md"), "Mend first.") || strings.Count(everywhere, "Mend first.") != 2 { // outside git, its line stays
		t.Errorf("the lesson is not in one note and one line:\n%s", everywhere)
	}
}
