package vault

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"lore/internal/page"
	"lore/internal/redact"
)

const candidatesSection = "Harvest candidates"

// Collect adds to the pending harvest the candidates that a subagent's reply ends with,
// redacted. Nothing else of the reply is kept.
func (v *Vault) Collect(s Session, agentType, reply string) error {
	parts := page.New(reply).Parts()
	last := parts[len(parts)-1]
	if !strings.EqualFold(strings.TrimRight(last.Name, ":"), candidatesSection) {
		return nil
	}
	lines := page.New(strings.TrimSpace(redact.Text(last.Text))).Lines()
	found := candidatesIn(lines)
	if len(found) == 0 || !slices.Contains(found[len(found)-1].lines, len(lines)-1) {
		return nil
	}
	return v.locked(func() error {
		pending := v.Read(pendingFile)
		if errors.Is(pending.Err, os.ErrNotExist) {
			text, err := starterText(pendingFile)
			pending.Page, pending.Err = page.New(string(text)), err
		}
		if pending.Err != nil {
			return fmt.Errorf("a subagent's harvest was not kept: %w", pending.Err)
		}
		known, batch := strings.Join(pending.Lines(), "\n"), ""
		for _, c := range found {
			mark := "<!-- h:" + c.properHash() + " -->"
			if (labels[c.kind] != nil || c.kind == "gotcha") && c.text != "" && !strings.Contains(known+batch, mark) {
				batch += fmt.Sprintf("- %s: %s  %s\n", c.kind, c.text, mark)
			}
		}
		if batch == "" {
			return nil
		}
		heading := strings.Join([]string{v.Now.UTC().Format(time.RFC3339), agentType, s.Worktrees[0]}, " — ")
		pending.AppendLines("## " + strings.Join(strings.Fields(heading), " ") + "\n\n" + batch)
		return pending.Save(v.abs(pendingFile))
	})
}

// awaitsFinish reports whether a worktree has pending candidates that would become notes.
func (v *Vault) awaitsFinish(worktree string) bool {
	return slices.ContainsFunc(candidatesIn(v.Read(pendingFile).Lines()), func(c candidate) bool { return c.worktree == worktree && labels[c.kind] != nil })
}
