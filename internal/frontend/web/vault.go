package web

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lore/internal/frontend/markup"
	"lore/internal/index/document"
	"lore/internal/text/redact"
	"lore/internal/written/vault"
)

func (v *visit) inVault(file string) string {
	relative, _ := filepath.Rel(v.call.Vault(), file) // a stored note lies within it
	return filepath.ToSlash(relative)
}

// vaultNote opens only a file that the index lists, so no request can name another.
func (v *visit) vaultNote() error {
	documents, err := document.InVault(v.tx)
	if err != nil {
		return err
	}
	notes, relative := &vault.Vault{Root: v.call.Vault()}, v.request.PathValue("path")
	documents = slices.DeleteFunc(documents, func(d document.Document) bool { return d.Root != notes.Root })
	at := slices.IndexFunc(documents, func(d document.Document) bool { return v.inVault(d.Path) == relative })
	if at < 0 {
		return notFound(fmt.Errorf("there is no such note in %s", notes.Root))
	}
	titles := map[string]string{}
	for i := range documents {
		titles[v.inVault(documents[i].Path)] = documents[i].Title
	}
	links := vault.NewLinks(titles)
	wiki := func(target string) string {
		if found := links.Resolve(target, relative); found != "" {
			return v.Link(vaultURL(found))
		}
		return ""
	}

	n, markdown := notes.Read(relative), markup.New(wiki)
	p := &notePage{Item: v.documentItem(&documents[at]), Source: documents[at].Path}
	for _, reason := range n.DatesCome(v.call.Now().Format(time.DateOnly)) { // the page is in no project, so it tests no files
		p.Facts = append(p.Facts, fact{"due", []option{{Label: reason}}})
	}
	p.Facts = append(p.Facts, factsOf(n, wiki)...)
	if n.Err != nil {
		p.Fault = n.Err.Error()
	}
	p.Body = markdown.Markdown(redact.Text(belowTitle(n)))

	backlinks := notes.Backlinks(links, relative, markdown.Targets)
	for i := range documents {
		if _, isBacklink := slices.BinarySearch(backlinks, v.inVault(documents[i].Path)); isBacklink {
			p.Backlinks = append(p.Backlinks, v.documentItem(&documents[i]))
		}
	}
	v.Page, v.Title = p, p.Title
	return nil
}

func belowTitle(n *vault.Note) string { return strings.TrimPrefix(n.Body(), "# "+n.Title()+"\n") }

// proseOf reads a vault note's own words, since what is stored for search ends with its frontmatter.
func (v *visit) proseOf(file string) string {
	n := (&vault.Vault{Root: v.call.Vault()}).Read(v.inVault(file))
	noLinks := func(string) string { return "" }
	return markup.New(noLinks).Plain(redact.Text(belowTitle(n)))
}

func factsOf(n *vault.Note, wiki markup.Wiki) (facts []fact) {
	notShown := []string{"type", "status", "title", "tags", "harvest-hash", "baseline"} // the heading has them, or they are lore's own
	for _, key := range n.Keys() {
		if text := n.Text(key); text == "" || text == "[]" || slices.Contains(notShown, key) {
			continue
		}
		f := fact{Name: key}
		for _, piece := range n.Pieces(key) {
			shown := option{Label: redact.Text(piece.Text)}
			if piece.Target != "" {
				shown.Value = wiki(piece.Target)
			}
			f.Pieces = append(f.Pieces, shown)
		}
		facts = append(facts, f)
	}
	return facts
}
