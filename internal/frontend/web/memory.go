package web

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/answer/search"
	"lore/internal/frontend/terminal"
	"lore/internal/index/document"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/text/redact"
)

// An Item is a note, a vault note or a tome's entry.
type Item struct {
	Kind, Type, Status, Title, Project, URL string
	Excerpt, Person                         string
	Tags                                    []string
	At                                      scope.Instant
	Body                                    template.HTML
	IsChosen                                bool

	file string // of a vault note or a tome
}

func (v *visit) noteItem(n note.Note) Item {
	return Item{
		Kind: search.KindNote, Type: n.Type, Title: n.Title, Project: string(n.ProjectName), URL: v.Link("/note/" + strconv.FormatInt(n.ID, 10)),
		Excerpt: string(n.Body), Person: n.Person, Tags: n.TagList(), At: scope.Instant(n.CreatedAt),
	}
}

func (v *visit) documentItem(d *document.Document) Item {
	return Item{
		Kind: d.Kind, Type: d.Type, Status: d.Status, Title: d.Title, Project: d.Project, URL: v.writtenURL(d.Kind, d.Path, d.Key, 0),
		Excerpt: d.BodyText(), Tags: d.TagList(), At: scope.Instant(d.Time), file: d.Path,
	}
}

type memoryPage struct {
	Choices []choice
	Items   []Item
	Total   int
	HasAny  bool // or may have, outside the scope
	More    string
	Sources *service.Sources
}

func (v *visit) memory() error {
	const step, most = 50, 2000
	sources, err := v.snapshot.Sources()
	if err != nil {
		return err
	}
	items, err := v.itemsInScope(sources)
	if err != nil {
		return err
	}
	if len(items) > 0 { // a project may have tomes and no session, which is nothing to warn of
		v.in.Notes = nil
	}
	isNarrowed := !v.in.IsEverything() || v.in.Filter.Person+v.in.Filter.Machine != ""
	p := &memoryPage{HasAny: len(items) > 0 || isNarrowed, Sources: sources}
	for _, f := range facets() { // each offers what those before it leave
		p.Choices = append(p.Choices, v.choiceAmong(items, f))
		items = f.narrow(items, v.Params.Get(f.name))
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.URL, b.URL)) })
	limit := max(1, v.number("limit", step, most))
	p.Total, p.Items = len(items), items[:min(len(items), limit)]
	if len(p.Items) < min(p.Total, most) {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	for i := range p.Items {
		item := &p.Items[i]
		if item.Kind == document.Vault {
			item.Excerpt = v.proseOf(item.file)
		}
		item.Excerpt = terminal.Truncate(strings.Join(strings.Fields(redact.Text(item.Excerpt)), " "), 220)
	}
	v.Page = p
	return nil
}

func (v *visit) itemsInScope(sources *service.Sources) (items []Item, err error) {
	notes, err := note.List(v.tx, v.in, note.Query{})
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		items = append(items, v.noteItem(n))
	}
	documents, err := document.List(v.tx)
	if err != nil {
		return nil, err
	}
	for i := range documents {
		if d := &documents[i]; sources.Has(d.File) && d.IsIn(v.in) {
			items = append(items, v.documentItem(d))
		}
	}
	return items, nil
}

// A facet is a way to narrow the list.
type facet struct {
	name, label, all string
	of               func(Item) []string
}

func facets() []facet {
	return []facet{
		{"kind", "Kind", "Every kind", func(i Item) []string { return []string{i.Kind} }},
		{"type", "Type", "Any type", func(i Item) []string { return []string{i.Type} }},
		{"status", "Status", "Any status", func(i Item) []string { return []string{i.Status} }},
		{"tag", "Tag", "Any tag", func(i Item) []string { return i.Tags }},
	}
}

// folded is the form in which Infra and infra are one value.
func folded(value string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(value))) }

func (f facet) narrow(items []Item, wanted string) []Item {
	if wanted == "" {
		return items
	}
	wanted = folded(wanted)
	isWanted := func(value string) bool { return folded(value) == wanted }
	return slices.DeleteFunc(items, func(i Item) bool { return !slices.ContainsFunc(f.of(i), isWanted) })
}

// choiceAmong offers each value of a facet once, however it is spelt in the items or the URL.
func (v *visit) choiceAmong(items []Item, f facet) choice {
	values := map[string]bool{}
	for _, item := range items {
		for _, value := range f.of(item) {
			values[folded(value)] = true
		}
	}
	delete(values, "")
	options, chosen := optionsOf(slices.Sorted(maps.Keys(values))...), v.Params.Get(f.name)
	if i := slices.IndexFunc(options, func(o option) bool { return o.Value == folded(chosen) }); i >= 0 {
		options[i].Value = chosen
	}
	return v.choice(f.name, f.label, f.all, options...)
}
