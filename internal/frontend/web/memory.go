package web

import (
	"cmp"
	"errors"
	"html/template"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/document"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/text/redact"
	"lore/internal/written/page"
	"lore/internal/written/vault"
)

// An Item is a note, a vault note or a tome's entry.
type Item struct {
	Kind, Type, Status, Title, Project, URL string
	Excerpt, Person                         string
	Tags                                    []string
	At                                      scope.Instant
	Body                                    template.HTML
	IsChosen                                bool
}

type memoryPage struct {
	Choices []choice
	Items   []Item
	Total   int
	HasAny  bool
	More    string
}

func (v *visit) inVault(file string) string {
	relative, _ := filepath.Rel(v.Config().Vault, file) // a stored note lies within it
	return filepath.ToSlash(relative)
}

func noteItem(n note.Note) Item {
	return Item{
		Kind: search.KindNote, Type: n.Type, Title: n.Title, Project: string(n.ProjectName), URL: "/note/" + strconv.FormatInt(n.ID, 10),
		Excerpt: string(n.Body), Person: n.Person, Tags: n.TagList(), At: scope.Instant(n.CreatedAt),
	}
}

func (v *visit) documentItem(d *document.Document) Item {
	return Item{
		Kind: d.Kind, Type: d.Type, Status: d.Status, Title: d.Title, Project: d.Project, URL: v.writtenURL(d.Kind, d.Path, d.Key, 0),
		Excerpt: strings.TrimPrefix(d.BodyText(), d.Title+"\n"), Tags: d.TagList(), At: scope.Instant(d.Time),
	}
}

func (v *visit) memory() error {
	const step, most = 50, 2000
	notes, err := note.List(v.tx, v.in, note.Query{})
	if err != nil {
		return err
	}
	documents, err := document.List(v.tx)
	if err != nil {
		return err
	}
	var all []Item
	for _, n := range notes {
		all = append(all, noteItem(n))
	}
	for i := range documents {
		all = append(all, v.documentItem(&documents[i]))
	}
	p := &memoryPage{HasAny: len(all) > 0}
	facets := []struct {
		name, label, any string
		of               func(*Item) []string
	}{
		{"kind", "Kind", "Every kind", func(i *Item) []string { return []string{i.Kind} }}, {"type", "Type", "Any type", func(i *Item) []string { return []string{i.Type} }},
		{"status", "Status", "Any status", func(i *Item) []string { return []string{i.Status} }}, {"tag", "Tag", "Any tag", func(i *Item) []string { return i.Tags }},
	}
	for _, facet := range facets { // each offers what those before it leave
		values, wanted := map[string]bool{}, v.Params.Get(facet.name)
		all = slices.DeleteFunc(all, func(i Item) bool {
			for _, value := range facet.of(&i) {
				values[value] = true
			}
			return wanted != "" && !slices.ContainsFunc(facet.of(&i), func(value string) bool { return strings.EqualFold(value, wanted) })
		})
		delete(values, "")
		p.Choices = append(p.Choices, v.choice(facet.name, facet.label, facet.any, optionsOf(slices.Sorted(maps.Keys(values))...)...))
	}
	slices.SortFunc(all, func(a, b Item) int { return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.URL, b.URL)) })
	limit := max(1, v.number("limit", step, most))
	p.Total, p.Items = len(all), all[:min(len(all), limit)]
	if len(p.Items) < min(p.Total, most) {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	for i := range p.Items {
		p.Items[i].Excerpt = terminal.Truncate(strings.Join(strings.Fields(redact.Text(p.Items[i].Excerpt)), " "), 220)
	}
	v.Page = p
	return nil
}

type notePage struct {
	Item
	Source, Fault string
	Facts         []fact
	Backlinks     []Item
}

// A fact is a line of frontmatter, or the like. A value with no URL is only text.
type fact struct {
	Name   string
	Values []option
}

func (v *visit) note() error {
	id, _ := strconv.ParseInt(v.request.PathValue("id"), 10, 64) // no note is numbered 0
	n, err := note.Get(v.tx, id)
	if errors.Is(err, note.ErrUnknown) {
		return notFound(note.ErrUnknown)
	}
	p := &notePage{Item: noteItem(n), Source: "lore remember get " + strconv.FormatInt(id, 10)}
	p.Body = markup.New(nil).Markdown(string(n.Body))
	if s, err := session.Find(v.tx, string(n.SessionID)); n.SessionID != "" && err == nil {
		p.Facts = append(p.Facts, fact{"session", []option{{v.SessionURL(s.ID, ""), present.Title(s.Title)}}})
	}
	if n.FilePath != "" {
		p.Facts = append(p.Facts, fact{"file", []option{{Label: string(n.FilePath)}}})
	}
	v.Page, v.Title = p, n.Title
	return err
}

// vaultNote opens only a file that the index lists, so no request can name another.
func (v *visit) vaultNote() error {
	stored, err := document.Stored(v.tx)
	if err != nil {
		return err
	}
	var paths []string
	for file, f := range stored {
		if f.Kind == document.Vault {
			paths = append(paths, v.inVault(file))
		}
	}
	relative, links, notes := v.request.PathValue("path"), vault.NewLinks(paths), &vault.Vault{Root: v.Config().Vault}
	documents, err := document.InFile(v.tx, filepath.Join(notes.Root, filepath.FromSlash(relative)))
	if err != nil {
		return err
	}
	if len(documents) == 0 || !slices.Contains(paths, relative) {
		return notFound(errors.New("the vault has no such note"))
	}
	wiki := func(target string) string {
		if found := links.Resolve(target, relative); found != "" {
			return vaultURL(found)
		}
		return ""
	}
	n, markdown := notes.Read(relative), markup.New(wiki)
	p, text := &notePage{Item: v.documentItem(&documents[0]), Source: documents[0].Path, Facts: factsOf(n, wiki)}, bodyOf(n)
	for _, reason := range n.DatesCome(v.call.Now().Format(time.DateOnly)) { // the page is in no project, so it tests no files
		p.Facts = slices.Insert(p.Facts, 0, fact{"due", []option{{Label: reason}}})
	}
	if broken, ok := errors.AsType[*page.FrontmatterError](n.Err); ok {
		text = broken.Text
	}
	if n.Err != nil {
		p.Fault = n.Err.Error()
	}
	v.Page, v.Title, p.Body = p, p.Title, markdown.Markdown(redact.Text(strings.TrimPrefix(text, "# "+n.Title()+"\n")))

	const mostChecked = 300
	mentions, err := document.Mentioning(v.tx, n.Stem())
	for i := range mentions[:min(len(mentions), mostChecked)] {
		other := notes.Read(v.inVault(mentions[i].Path))
		targets := markdown.Targets(bodyOf(other))
		for _, key := range other.Keys() {
			targets = append(targets, linksIn(other, key)...)
		}
		if other.Path != relative && slices.ContainsFunc(targets, func(target string) bool { return links.Resolve(target, other.Path) == relative }) {
			p.Backlinks = append(p.Backlinks, v.documentItem(&mentions[i]))
		}
	}
	return err
}

func bodyOf(n *vault.Note) string {
	return strings.TrimSpace(page.WithoutComments(strings.Join(n.Lines(), "\n"))) + "\n"
}

// linksIn returns the values of a key of the frontmatter, if they name notes.
func linksIn(n *vault.Note, key string) []string {
	if strings.Contains(n.Text(key), "[[") || strings.HasPrefix(key, "related") || slices.Contains([]string{"subsystems", "surfaces", "areas"}, key) {
		return n.List(key)
	}
	return nil
}

func factsOf(n *vault.Note, wiki markup.Wiki) (facts []fact) {
	for _, key := range n.Keys() {
		f := fact{Name: key}
		for _, target := range linksIn(n, key) {
			f.Values = append(f.Values, option{wiki(target), redact.Text(target)})
		}
		if text := cmp.Or(n.Text(key), strings.Join(n.List(key), ", ")); f.Values == nil && text != "" && text != "[]" {
			f.Values = []option{{Label: redact.Text(text)}}
		}
		if f.Values != nil && !slices.Contains([]string{"type", "status", "title", "tags", "harvest-hash", "baseline"}, key) {
			facts = append(facts, f)
		}
	}
	return facts
}

type tomePage struct {
	Source  string
	Entries []Item
	Total   int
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
	p, markdown := &tomePage{Source: entries[0].Path, Total: len(entries)}, markup.New(nil)
	chosen := slices.IndexFunc(entries, func(d document.Document) bool { return d.Key == v.Params.Get("entry") })
	for i := max(0, chosen-most/2); i < len(entries) && len(p.Entries) < most; i++ {
		entry := v.documentItem(&entries[i])
		entry.Body, entry.IsChosen = markdown.Markdown(redact.Text(entries[i].BodyText())), i == chosen
		p.Entries = append(p.Entries, entry)
	}
	v.Page, v.Title = p, entries[0].Title
	return nil
}
