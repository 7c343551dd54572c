package rules

import (
	"slices"

	"lore/internal/index/dismissal"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/intent"
)

// isDismissed wants two marked sayings, or the first. One alone may have strayed in from another rule.
func (g group) isDismissed(tx *store.Tx) (bool, error) {
	marked := 0
	for i, s := range g {
		isMarked, err := dismissal.Has(tx, s.id)
		if err != nil {
			return false, err
		}
		if !isMarked {
			continue
		}
		if marked++; i == 0 || marked == 2 {
			return true, nil
		}
	}
	return false, nil
}

// SetDismissed silences a rule, or lists it again. It marks every saying, so that the mark outlasts
// the forgetting of some, and holds for each part if the group is split.
func (r *Rule) SetDismissed(tx *store.Tx, isDismissed bool) error {
	r.Dismissed = isDismissed
	for _, s := range r.all {
		if err := dismissal.Remove(tx, s.id); err != nil {
			return err
		}
		if !isDismissed {
			continue
		}
		if err := dismissal.Add(tx, s.id); err != nil {
			return err
		}
	}
	return nil
}

// tagOf is how a note names its rule, which then stays kept if the user rewords the note.
func tagOf(id string) string { return "rule-" + id }

// notesAmong returns the notes that keep the group's rule.
func (g group) notesAmong(notes []note.Note) []note.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note.Note) bool {
		isTagged := slices.ContainsFunc(g, func(s *saying) bool { return slices.Contains(n.TagList(), tagOf(s.id)) })
		return !isTagged && g.saidBy(intent.Instructions(n.Title)) == ""
	})
}

// Note returns the note that keeps the rule: one that is stored already, or else a new one without an id.
// It is for the one project in which the rule was asked for. If there were several it is for those
// that the user named, which may be all.
func (r *Rule) Note(namedProject string) note.Note {
	n := note.Note{Type: note.Rule, Title: r.asKept(), SessionID: note.Optional(r.typicalSession), Tags: note.Optional(tagOf(r.ID))}
	n.ProjectName = note.Optional(namedProject)
	if path := r.Projects[0]; len(r.Projects) == 1 && path != "" {
		n.ProjectName, n.ProjectPath = note.Optional(project.Name(path)), note.Optional(path)
	}
	for _, stored := range r.notes {
		if stored.ProjectName == "" || stored.ProjectName == n.ProjectName && stored.ProjectPath == n.ProjectPath {
			return stored
		}
	}
	return n
}
