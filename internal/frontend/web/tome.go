package web

import (
	"errors"
	"fmt"
	"slices"

	"lore/internal/frontend/markup"
	"lore/internal/index/document"
	"lore/internal/text/redact"
)

type tomePage struct {
	Source, Fault string
	Entries       []Item
	Total         int
}

func (v *visit) tome() error {
	const most = 200
	entries, err := document.InFile(v.tx, v.Params.Get("path"))
	if err != nil {
		return err
	}
	if len(entries) == 0 || entries[0].Kind != document.Tome {
		return notFound(errors.New("there is no such tome, or it is empty"))
	}
	sources, err := v.snapshot.Sources()
	if err != nil {
		return err
	}
	file := entries[0].File
	if !sources.Has(file) {
		return notFound(fmt.Errorf("lore no longer reads the tomes of %s", file.Root))
	}
	p, markdown := &tomePage{Source: file.Path, Fault: file.Problem, Total: len(entries)}, markup.New(nil)
	chosen := slices.IndexFunc(entries, func(d document.Document) bool { return d.Key == v.Params.Get("entry") })
	for i := max(0, chosen-most/2); i < len(entries) && len(p.Entries) < most; i++ {
		entry := v.documentItem(&entries[i])
		entry.Body, entry.IsChosen = markdown.Markdown(redact.Text(entries[i].BodyText())), i == chosen
		p.Entries = append(p.Entries, entry)
	}
	v.Page, v.Title = p, entries[0].Title
	return nil
}
