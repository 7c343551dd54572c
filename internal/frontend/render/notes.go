package render

import (
	"fmt"
	"time"

	"lore/internal/answer/top"
	"lore/internal/frontend/present"
	"lore/internal/index/note"
	"lore/internal/index/scope"
)

// Notes writes a list of notes, without their bodies.
func (w *Writer) Notes(list top.List[note.Note]) {
	if len(list.Items) == 0 {
		w.out.Line(plain("No notes match."))
	}
	for _, n := range list.Items {
		w.NoteHead(n, w.about.Scope.Zone)
	}
	w.sayLeftOut(list.LeftOut, "note")
}

// NoteHead writes all of a note but its body.
func (w *Writer) NoteHead(n note.Note, zone *time.Location) {
	field := func(name string, value note.Optional) string { return when(value != "", name+"="+string(value)+" ") }
	w.out.Wrap("", dim(fmt.Sprintf("#%d ", n.ID)), accent("["+n.Type+"] "), bold(n.Title))
	w.out.Wrap("  ", dim(field("by", note.Optional(n.Person))+field("project", n.ProjectName)+field("session", n.SessionID[:min(8, len(n.SessionID))])+field("file", n.FilePath)+field("tags", n.Tags)+
		"created="+present.DateTime(scope.Instant(n.CreatedAt), zone)))
}
