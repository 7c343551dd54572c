package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"lore/internal/text/markdown"
)

// Plain returns the prose of a text on one line, for an excerpt: without its marks, headings and blocks of code.
func (r *Renderer) Plain(source string) string {
	if markdown.IsTooLong(source) {
		return strings.Join(strings.Fields(source), " ")
	}
	var out strings.Builder
	data := []byte(source)
	_ = ast.Walk(r.markdown.Parser().Parse(text.NewReader(data)), func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it gives no error
		if !entering {
			return ast.WalkContinue, nil
		}
		if n.Type() == ast.TypeBlock {
			out.WriteByte(' ')
		}
		switch n := n.(type) {
		case *ast.Heading:
			return ast.WalkSkipChildren, nil
		case *wikilink:
			out.WriteString(n.label)
		case *ast.AutoLink:
			out.Write(n.Label(data))
		case *ast.RawHTML:
			out.Write(n.Segments.Value(data))
		case *ast.Text:
			out.Write(n.Value(data))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(out.String()), " ")
}
