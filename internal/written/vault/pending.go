package vault

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"lore/internal/text/redact"
	"lore/internal/written/page"
)

const candidatesSection = "Harvest candidates"

var candidatesHeading = regexp.MustCompile(`(?im)^#{2,4} +` + candidatesSection + `:?\s*$`)

// A batch is what one subagent adds to the pending harvest.
type batch struct {
	Heading string   `json:"heading"`
	Session string   `json:"session"`
	Bullets []bullet `json:"bullets"`
}

type bullet struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Collect adds to the pending harvest the candidates that a subagent's reply ends with,
// redacted. Nothing else of the reply is kept. It may return [ErrQueued].
func (v *Vault) Collect(s Session, agentType, reply string) error {
	headings := candidatesHeading.FindAllStringIndex(reply, -1)
	if headings == nil {
		return nil
	}
	lines := page.New(strings.TrimSpace(redact.Text(reply[headings[len(headings)-1][1]:]))).Lines()
	found := candidatesIn(lines)
	if len(found) == 0 {
		return nil
	}
	if !slices.Contains(found[len(found)-1].lines, len(lines)-1) { // it may only be quoting such a list
		v.warnf("a subagent's harvest candidates were not kept, since its reply goes on after them")
		return nil
	}
	heading := strings.Join([]string{v.Now.UTC().Format(time.RFC3339), agentType, s.Worktrees[0]}, " — ")
	b := batch{Heading: strings.Join(strings.Fields(heading), " "), Session: s.ID}
	for _, c := range found {
		if labels[c.kind] == nil && c.kind != "gotcha" || c.text == "" {
			v.warnf("a subagent's candidate was not kept, since it is of no kind that lore knows: %s", lines[c.lines[0]])
			continue
		}
		b.Bullets = append(b.Bullets, bullet{c.kind, c.text})
	}
	if len(b.Bullets) == 0 {
		return nil
	}
	return v.applyOrQueue(change{Harvest: &b})
}

// addBatch adds those of a batch's bullets that are not pending yet. The caller holds the lock.
func (v *Vault) addBatch(b batch) error {
	pending := v.Read(pendingFile)
	if errors.Is(pending.Err, os.ErrNotExist) {
		text, err := starterText(pendingFile)
		pending.Page, pending.Err = page.New(string(text)), err
	}
	if pending.Err != nil {
		return fmt.Errorf("a subagent's harvest waits until this is mended: %w", pending.Err)
	}
	known, added := strings.Join(pending.Lines(), "\n"), ""
	for _, item := range b.Bullets {
		mark := "<!-- h:" + candidate{kind: item.Kind, text: item.Text}.properHash() + " -->"
		if !strings.Contains(known+added, mark) {
			added += fmt.Sprintf("- %s: %s  %s\n", item.Kind, item.Text, mark)
		}
	}
	if added == "" {
		return nil
	}
	if mark := "<!-- session:" + b.Session + " -->"; sessionMark.MatchString(mark) {
		added += "\n" + mark
	}
	pending.AppendLines("## " + b.Heading + "\n\n" + added)
	return pending.Save(v.abs(pendingFile))
}

// awaitsFinish reports whether a session has pending candidates that would become notes.
func (v *Vault) awaitsFinish(session string) bool {
	return slices.ContainsFunc(candidatesIn(v.Read(pendingFile).Lines()), func(c candidate) bool { return c.session == session && labels[c.kind] != nil })
}
