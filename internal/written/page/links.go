package page

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Piece is a part of a value in the frontmatter: plain text, or a link.
type Piece struct {
	Text   string
	Target string // "" if it is no link
}

var wikilink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\[([^\[\]|]+)(?:\|([^\[\]]*))?\]\]`) })

// Pieces returns [Page.Text] with its wikilinks told apart.
func (p *Page) Pieces(key string) (pieces []Piece) {
	f := p.field(key)
	if f == nil {
		return nil
	}
	// A value that is one link has lost its brackets, so only its lines still tell.
	written := splitAtLinks(strings.Join(p.between(f.from, f.to), "\n"))
	items := f.items
	if !f.isList {
		items = []string{f.text}
	}
	for i, item := range items {
		if i > 0 {
			pieces = append(pieces, Piece{Text: ", "})
		}
		isItem := func(piece Piece) bool {
			return piece.Target != "" && strings.ReplaceAll(piece.Target, "''", "'") == strings.TrimSpace(item)
		}
		if slices.ContainsFunc(written, isItem) {
			pieces = append(pieces, Piece{Text: item, Target: item})
		} else {
			pieces = append(pieces, splitAtLinks(item)...)
		}
	}
	return pieces
}

func splitAtLinks(text string) (pieces []Piece) {
	for strings.Contains(text, "[[") {
		at := wikilink().FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		target := strings.TrimSpace(text[at[2]:at[3]])
		link := Piece{Text: target, Target: target}
		if at[4] < at[5] {
			link.Text = text[at[4]:at[5]]
		}
		pieces = append(pieces, Piece{Text: text[:at[0]]}, link)
		text = text[at[1]:]
	}
	if text != "" {
		pieces = append(pieces, Piece{Text: text})
	}
	return pieces
}
