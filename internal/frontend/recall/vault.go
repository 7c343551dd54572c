package recall

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/system/config"
	"lore/internal/text/redact"
	"lore/internal/written/page"
	"lore/internal/written/vault"
)

func (b *briefing) fromVault() []*section {
	r := b.Vault.Recall(b.Session)
	s := r.Stats
	b.head = append(b.head, fmt.Sprintf("Vault %s: %s, %d open deferred, %s, %s, %s.", clip(s.Vault, 300), terminal.Count(s.Subsystems, "subsystem"), s.OpenDeferred,
		terminal.Count(s.ActiveLessons, "active lesson"), terminal.Count(s.DeadEnds, "dead end"), terminal.Count(s.Sessions, "session")))
	if r.SessionNote != "" {
		b.head = append(b.head, "This session's note: "+clip(r.SessionNote, 300))
	}
	if b.Config.IsOn(config.DueNotes) {
		b.leadWithDue(&r)
	}
	sections := []*section{
		b.list("Dead ends", r.DeadEnds, 12, "Why it failed", "revive-condition"),
		b.list("Deferred", r.Deferred, 12, "What", "next-check", "revisit-after"),
		b.list("Lessons", r.Lessons, 12, "How to prevent recurrence", "severity"),
	}
	for _, n := range r.Profiles {
		profile := b.profile(n, r.Branch)
		if b.Config.IsOn(config.DueNotes) {
			profile.title += labelled("\nPossibly stale: ", summary(r.Stale(n)), 300)
		}
		sections = append(sections, profile)
	}
	return append(sections, b.list("Decisions", r.Decisions, 8, "Decision"), b.list("Session notes", r.Sessions, 3, "What we did", "status"))
}

func dueID(n *vault.Note) string { return "due:" + n.Path }

// leadWithDue fills the first section, and takes its notes out of the others.
func (b *briefing) leadWithDue(r *vault.Recalled) {
	const most = 5 // a backlog must leave room for the rest
	due := r.Due(func(n *vault.Note) bool { return b.WasSaid != nil && b.WasSaid(dueID(n)) })
	b.due = section{title: "Due (lore review says how to settle these)", more: "lore review", pace: len(due)}
	if b.Budget > 0 && len(due) > most {
		due, b.due.beyond = due[:most], len(due)-most
	}
	for _, d := range due {
		b.due.items = append(b.due.items, fmt.Sprintf("- %s (%s): %s %s", clip(d.SearchTitle(), 120), clip(d.Type(), 20), clip(summary(d.Reasons), 240), clip(d.Link(), 300)))
		b.dueIDs = append(b.dueIDs, dueID(d.Note))
	}
	leads := func(n *vault.Note) bool { return slices.Contains(b.dueIDs, dueID(n)) }
	r.DeadEnds, r.Deferred = slices.DeleteFunc(r.DeadEnds, leads), slices.DeleteFunc(r.Deferred, leads)
}

func summary(reasons []string) string {
	const most = 3
	if len(reasons) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:most], "; "), len(reasons)-most)
	}
	return strings.Join(reasons, "; ")
}

// list gives each note a line: its title, the start of one section, some fields and its link.
func (b *briefing) list(title string, notes []*vault.Note, most int, gist string, keys ...string) *section {
	s := &section{title: title, more: "lore recall --full"}
	if b.Budget > 0 && len(notes) > most {
		notes, s.beyond = notes[:most], len(notes)-most
	}
	for _, n := range notes {
		parts := []string{"- " + clip(n.SearchTitle(), 120), labelled(": ", page.WithoutComments(strings.Join(n.Section(gist), "\n")), 200)}
		for _, key := range keys {
			parts = append(parts, labelled("; "+key+": ", n.Text(key), 120))
		}
		s.items = append(s.items, strings.Join(parts, "")+" "+clip(n.Link(), 300))
	}
	return s
}

// profile gives the lines that somebody wrote, the gotchas first, each section's after its name.
func (b *briefing) profile(n *vault.Note, branch string) *section {
	s := &section{title: fmt.Sprintf("Subsystem %s, matched by the branch %s", clip(n.Stem(), 80), clip(branch, 80)), more: clip(filepath.Join(b.Vault.Root, n.Path), 400), pace: 2}
	for _, part := range n.Parts() {
		var lines []string
		for line := range strings.Lines(redact.Text(page.WithoutComments(part.Text))) {
			line = clip(line, 400)
			if line != "" && !strings.HasPrefix(line, "# ") {
				lines = append(lines, line)
			}
		}
		if len(lines) > 0 && part.Name != "" {
			lines[0] = clip(part.Name, 80) + ":\n" + lines[0]
		}
		if strings.EqualFold(part.Name, "Known gotchas") {
			s.items = append(lines, s.items...)
		} else {
			s.items = append(s.items, lines...)
		}
	}
	if files := labelled("Key files: ", n.Text("key-files"), 300); files != "" || s.items == nil {
		s.items = append(s.items, strings.TrimSpace(files+" "+clip(n.Link(), 300)))
	}
	return s
}
