package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
)

type notesInput struct {
	Action  string   `json:"action"`
	Text    string   `json:"text,omitempty" jsonschema:"add: the note; a prefix decision:, lesson:, reminder: or todo: gives its type. list: text to look for"`
	Tags    []string `json:"tags,omitempty" jsonschema:"add: its tags. list: any of these"`
	ID      int64    `json:"id,omitempty" jsonschema:"for get"`
	Project string   `json:"project,omitempty" jsonschema:"default: this one for add, all for list"`
	paging
}

func notesTool(ctx context.Context, host Host, in notesInput) (string, error) {
	switch {
	case in.Action == "add":
		return addNote(ctx, host, in)
	case in.Action == "list":
		return listNotes(ctx, host, in)
	case in.ID == 0:
		return "", errors.New("id is missing; list shows each note's")
	}
	var n note.Note
	err := host.Query(ctx, scope.Filter{}, func(tx *store.Tx, _ *scope.Scope) (err error) {
		n, err = note.Get(tx, in.ID)
		return err
	})
	if err != nil {
		return "", err
	}
	return in.quote(describeNote(n)+indented("  ", n.Title)+indented("  ", string(n.Body)), "")
}

func addNote(ctx context.Context, host Host, in notesInput) (string, error) {
	noteType, text := note.SplitType(in.Text)
	if text == "" {
		return "", errors.New("text is missing; give the note to keep")
	}
	title, body := note.SplitTitle(text)
	n := note.Note{Type: noteType, Title: title, Body: note.Optional(body), Tags: note.Optional(strings.Join(in.Tags, ","))}
	if in.Project != "" { // it may name one that has only just begun
		if err := host.Query(ctx, scope.Filter{}, func(*store.Tx, *scope.Scope) error { return nil }); err != nil {
			return "", err
		}
	}
	err := host.EditNotes(ctx, func(book *note.Book) error {
		if err := book.Link(&n, note.Links{Project: cmp.Or(in.Project, "."), AbsPath: host.Config().FilterPath}); err != nil {
			return err
		}
		return book.Add(&n, host.Now())
	})
	if strings.Count(n.Text(), redact.Mask) > strings.Count(text, redact.Mask) {
		host.Warn("what looks like a secret was stored as " + redact.Mask)
	}
	return "Saved note " + strings.TrimSpace(clip(describeNote(n), longestRemark)), err
}

func listNotes(ctx context.Context, host Host, in notesInput) (string, error) {
	var notes []note.Note
	err := host.Query(ctx, scope.Filter{Project: in.Project}, func(tx *store.Tx, within *scope.Scope) (err error) {
		if notes, err = note.List(tx, within, note.Query{Text: in.Text}); len(notes) > 0 {
			within.Notes = nil // the filters that no session matches did match
		}
		return err
	})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, n := range notes {
		if len(in.Tags) == 0 || slices.ContainsFunc(in.Tags, n.HasTag) {
			text.WriteString(describeNote(n) + indented("  ", terminal.Truncate(n.Title, 300)+when(n.Body != "", " …")))
		}
	}
	if text.Len() == 0 {
		return "No notes match.", nil
	}
	return in.quote(text.String(), "")
}

func describeNote(n note.Note) string {
	return line(fmt.Sprintf("id=%d [%s]", n.ID, n.Type), string(n.ProjectName), dateTime(scope.Instant(n.CreatedAt)),
		when(n.SessionID != "", "session_id="+string(n.SessionID)), string(n.FilePath), when(n.Tags != "", "tags: "+string(n.Tags)))
}
