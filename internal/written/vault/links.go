package vault

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/text/slug"
	"lore/internal/written/page"
)

// Links resolves wikilinks among a vault's notes.
type Links struct {
	paths   []string            // in order
	byStem  map[string][]string // by the form that a link is compared in
	byTitle map[string]string   // by the slug of a title, or of a file's name without its date
}

// NewLinks takes the title of each note, by its path from the vault's root.
func NewLinks(titles map[string]string) *Links {
	l := &Links{paths: slices.Sorted(maps.Keys(titles)), byStem: map[string][]string{}, byTitle: map[string]string{}}
	for _, p := range l.paths { // so of dated files with one name, the latest has it
		stem := path.Base(linkForm(p))
		l.byStem[stem] = append(l.byStem[stem], p)
		l.byTitle[slug.Of(strings.TrimPrefix(stem, dayOf(stem)))] = p
	}
	for _, p := range l.paths {
		l.byTitle[slug.Of(titles[p])] = p
	}
	delete(l.byTitle, "")
	return l
}

// linkForm ignores case, and whether an accent is a character of its own, as macOS has it in file names.
func linkForm(name string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFC.String(strings.TrimSpace(name))), ".md")
}

// Resolve returns the note that a link in another means, or "". A file's name comes before a title.
func (l *Links) Resolve(target, from string) string {
	name, _, _ := strings.Cut(target, "#")
	if strings.TrimSpace(name) == "" {
		return from
	}
	for _, meant := range slices.Compact([]string{target, name}) { // the # of "C# tips" starts no heading
		if found := l.withPath(linkForm(meant), from); found != "" {
			return found
		}
		if found := l.byTitle[slug.Of(linkForm(meant))]; found != "" {
			return found
		}
	}
	return ""
}

// withPath finds a note by its path from the root or from another, and else by the end of its path, as Obsidian does.
func (l *Links) withPath(name, from string) string {
	namesakes := l.byStem[path.Base(name)]
	for _, matches := range []func(string) bool{
		func(p string) bool { return p == strings.TrimPrefix(name, "/") },
		func(p string) bool { return p == path.Join(path.Dir(linkForm(from)), name) },
		func(p string) bool { return strings.HasSuffix(p, "/"+name) },
	} {
		if i := slices.IndexFunc(namesakes, func(p string) bool { return matches(linkForm(p)) }); i >= 0 {
			return namesakes[i]
		}
	}
	return ""
}

// Pieces is [page.Page.Pieces], in which the keys that list notes need no brackets.
func (n *Note) Pieces(key string) (pieces []page.Piece) {
	listsNotes := strings.HasPrefix(key, "related") || slices.Contains([]string{"subsystems", "surfaces", "areas"}, key)
	if !listsNotes || strings.Contains(n.Text(key), "[[") {
		return n.Page.Pieces(key)
	}
	if whole := n.Page.Pieces(key); len(whole) == 1 && whole[0].Target != "" { // its commas part nothing
		return whole
	}
	for i, item := range n.List(key) {
		if i > 0 {
			pieces = append(pieces, page.Piece{Text: ", "})
		}
		pieces = append(pieces, page.Piece{Text: item, Target: item})
	}
	return pieces
}

// Body returns a note's markdown without its comments. That is all of it if its frontmatter is broken.
func (n *Note) Body() string {
	if broken, ok := errors.AsType[*page.FrontmatterError](n.Err); ok {
		return broken.Text
	}
	return strings.TrimSpace(page.WithoutComments(strings.Join(n.Lines(), "\n"))) + "\n"
}

// Backlinks returns the paths of the other notes that link to one, in order. It is given what finds
// the targets in markdown, and calls that on every core.
//
// It reads every note, since a link may spell its target in too many ways to search for.
func (v *Vault) Backlinks(links *Links, to string, targetsIn func(markdown string) []string) (paths []string) {
	isBacklink := make([]bool, len(links.paths))
	onEveryCore(len(links.paths), func(i int) {
		from := links.paths[i]
		isWanted := func(target string) bool { return links.Resolve(target, from) == to }
		isBacklink[i] = from != to && v.Read(from).hasLink(isWanted, targetsIn)
	})
	for i, p := range links.paths {
		if isBacklink[i] {
			paths = append(paths, p)
		}
	}
	return paths
}

func (n *Note) hasLink(isWanted func(target string) bool, targetsIn func(markdown string) []string) bool {
	for _, key := range n.Keys() {
		if slices.ContainsFunc(n.Pieces(key), func(piece page.Piece) bool { return isWanted(piece.Target) }) {
			return true
		}
	}
	body := n.Body()
	return mayHaveLink(body, isWanted) && slices.ContainsFunc(targetsIn(body), isWanted)
}

// mayHaveLink spares most notes the parsing, which tells a link from code that looks like one.
func mayHaveLink(body string, isWanted func(target string) bool) bool {
	if strings.Contains(body, "](") || strings.Contains(body, "]:") { // markdown's own links
		return true
	}
	for _, rest := range strings.Split(body, "[[")[1:] {
		if end := strings.IndexAny(rest, "]|"); end > 0 && isWanted(strings.Trim(rest[:end], `[\`)) {
			return true
		}
	}
	return false
}
