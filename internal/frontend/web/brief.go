package web

import (
	"html/template"
	"strings"

	"lore/internal/answer/digest"
	"lore/internal/answer/top"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/text/shell"
)

type briefPage struct {
	*digest.Brief
	Reply    template.HTML
	Markdown string // as the command writes it, to paste into another agent
	Command  string
}

func (v *visit) brief() error {
	b, err := service.Brief(v.request.PathValue("id")).From(v.snapshot, top.Usual)
	if err != nil {
		return notFound(err)
	}
	var text strings.Builder
	out, about := terminal.NewPlainOutput(&text), v.call.Context()
	about.Scope = v.in
	render.New(render.Options{Out: out}, about).Brief(b)
	if err := out.Flush(); err != nil {
		return err
	}
	v.Title = "Brief of " + present.Title(b.Session.Title)
	v.Page = &briefPage{
		Brief: b, Reply: markup.New(nil).Markdown(b.LastReply.Text), Markdown: text.String(),
		Command: render.Program(about.Demo) + " session brief " + shell.Quote(b.Session.ShortID) + " --share",
	}
	return nil
}
