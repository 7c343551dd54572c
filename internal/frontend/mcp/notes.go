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
	"lore/internal/service"
)

type notesInput struct {
	Action  string   `json:"action"`
	Text    string   `json:"text,omitempty" jsonschema:"add: the note; a prefix decision:, lesson:, reminder: or todo: gives its type. list: text to look for"`
	Tags    []string `json:"tags,omitempty" jsonschema:"add: its tags. list: any of these"`
	ID      int64    `json:"id,omitempty" jsonschema:"for get"`
	Project string   `json:"project,omitempty" jsonschema:"default: this one for add, all for list"`
	paging
}

func notesTool(ctx context.Context, call *service.Call, in notesInput) (string, error) {
	switch {
	case in.Action == "add":
		return addNote(ctx, call, in)
	case in.Action == "list":
		return listNotes(ctx, call, in)
	case in.ID == 0:
		return "", errors.New("id is missing; list shows each note's")
	}
	if err := call.CatchUp(ctx); err != nil {
		return "", err
	}
	n, err := call.FindNote(ctx, in.ID)
	if err != nil {
		return "", err
	}
	return in.quote(describeNote(n)+indented("  ", n.Title)+indented("  ", string(n.Body)), "")
}

func addNote(ctx context.Context, call *service.Call, in notesInput) (string, error) {
	noteType, text := note.SplitType(in.Text)
	if text == "" {
		return "", errors.New("text is missing; give the note to keep")
	}
	title, body := note.SplitTitle(text)
	n := note.Note{Type: noteType, Title: title, Body: note.Optional(body), Tags: note.Optional(strings.Join(in.Tags, ","))}
	if in.Project != "" { // it may name one that has only just begun
		if err := call.CatchUp(ctx); err != nil {
			return "", err
		}
	}
	if err := call.AddNote(ctx, &n, note.Links{Project: cmp.Or(in.Project, ".")}); err != nil {
		return "", err
	}
	return "Saved note " + strings.TrimSpace(clip(describeNote(n), longestRemark)), nil
}

func listNotes(ctx context.Context, call *service.Call, in notesInput) (string, error) {
	filter := service.Filter{Filter: scope.Filter{Project: in.Project}}
	notes, err := ask(ctx, call, service.Notes(note.Query{Text: in.Text}), filter)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, n := range notes.Items {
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
	return line(fmt.Sprintf("id=%d [%s]", n.ID, n.Type), when(n.Person != "", "by "+n.Person), string(n.ProjectName), dateTime(scope.Instant(n.CreatedAt)),
		when(n.SessionID != "", "session_id="+string(n.SessionID)), string(n.FilePath), when(n.Tags != "", "tags: "+string(n.Tags)))
}
