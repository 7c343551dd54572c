package web

import (
	"errors"
	"strconv"

	"lore/internal/answer/session"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/index/note"
)

// A notePage shows a note, or a note of the vault.
type notePage struct {
	Item
	Source, Fault string
	Facts         []fact
	Backlinks     []Item
}

// A fact is a line of frontmatter, or the like. A piece of it with no URL is only text.
type fact struct {
	Name   string
	Pieces []option
}

func (v *visit) note() error {
	id, _ := strconv.ParseInt(v.request.PathValue("id"), 10, 64) // no note is numbered 0
	n, err := note.Get(v.tx, id)
	if errors.Is(err, note.ErrUnknown) {
		return notFound(note.ErrUnknown)
	}
	if err != nil {
		return err
	}
	p := &notePage{Item: v.noteItem(n), Source: "lore remember get " + strconv.FormatInt(id, 10)}
	p.Body = markup.New(nil).Markdown(string(n.Body))
	if s, err := session.Find(v.tx, string(n.SessionID)); n.SessionID != "" && err == nil {
		p.Facts = append(p.Facts, fact{"session", []option{{v.SessionURL(s.ID, ""), present.Title(s.Title)}}})
	}
	if n.FilePath != "" {
		p.Facts = append(p.Facts, fact{"file", []option{{Label: string(n.FilePath)}}})
	}
	v.Page, v.Title = p, n.Title
	return nil
}
