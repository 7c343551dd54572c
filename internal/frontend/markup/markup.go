// Package markup owns turning text that anyone may have written into HTML: markdown, code and diffs.
//
// Nothing in the text becomes more than text. HTML is shown as it was typed, an image is a link to
// it, and a link leads only to the web, to mail, or where a [Wiki] says.
package markup

import (
	"bytes"
	"html/template"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"lore/internal/text/markdown"
)

// A Wiki gives the local URL of a wikilink's target, or "" if there is no such note.
type Wiki func(target string) string

// A Renderer is for one goroutine.
type Renderer struct {
	markdown goldmark.Markdown
	wiki     Wiki
}

// New returns a Renderer of conversation, in which a line ends where it was ended. With a wiki it is
// one of notes, which have wikilinks.
func New(wiki Wiki) *Renderer {
	r := &Renderer{wiki: wiki}
	r.markdown = goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(r, 1))),
	)
	if wiki == nil {
		r.markdown.Renderer().AddOptions(html.WithHardWraps())
	} else {
		const beforeLinks = 199
		r.markdown.Parser().AddOptions(parser.WithInlineParsers(util.Prioritized(wikilinks{}, beforeLinks)))
	}
	return r
}

// Markdown renders a text.
func (r *Renderer) Markdown(source string) template.HTML {
	var out bytes.Buffer
	if markdown.IsTooLong(source) || r.markdown.Convert([]byte(source), &out) != nil {
		return template.HTML(`<pre class="wrapped">` + template.HTMLEscapeString(source) + "</pre>")
	}
	return template.HTML(out.String())
}

// Targets lists what a note's links to other notes name. What only looks like one, in code, is none.
// It is safe for concurrent use.
func (r *Renderer) Targets(source string) (targets []string) {
	if markdown.IsTooLong(source) {
		return nil
	}
	_ = ast.Walk(r.markdown.Parser().Parse(text.NewReader([]byte(source))), func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it gives no error
		if link, ok := n.(*wikilink); ok && entering {
			targets = append(targets, link.target)
		}
		if link, ok := n.(*ast.Link); ok && entering && localPath(string(link.Destination)) != "" {
			targets = append(targets, localPath(string(link.Destination)))
		}
		return ast.WalkContinue, nil
	})
	return targets
}

// RegisterFuncs takes over the nodes that could carry more than text.
func (r *Renderer) RegisterFuncs(into renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func(*strings.Builder, []byte, ast.Node, bool){
		ast.KindRawHTML: showHTML, ast.KindHTMLBlock: showHTML, ast.KindFencedCodeBlock: showCode,
		ast.KindLink: r.showLink, ast.KindImage: r.showLink, ast.KindAutoLink: r.showLink, kindWikilink: r.showWikilink,
	} {
		into.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			var out strings.Builder
			render(&out, source, n, entering)
			_, err := w.WriteString(out.String())
			return ast.WalkContinue, err
		})
	}
}

var escape = template.HTMLEscapeString

func showHTML(out *strings.Builder, source []byte, n ast.Node, entering bool) {
	switch n := n.(type) {
	case *ast.RawHTML:
		if entering {
			out.WriteString(escape(string(n.Segments.Value(source))))
		}
	case *ast.HTMLBlock:
		if block := string(n.Lines().Value(source)); entering {
			if n.HasClosure() {
				block += string(n.ClosureLine.Value(source))
			}
			out.WriteString(`<p class="wrapped">` + escape(strings.TrimSpace(block)) + "</p>\n")
		}
	}
}

func showCode(out *strings.Builder, source []byte, n ast.Node, entering bool) {
	if block := n.(*ast.FencedCodeBlock); entering {
		out.WriteString(string(Code(string(block.Lines().Value(source)), string(block.Language(source)))))
	}
}

// destination returns "" for one that must not be followed.
func (r *Renderer) destination(written string) string {
	if path := localPath(written); r.wiki != nil && path != "" {
		return r.wiki(path)
	}
	u, err := url.Parse(written)
	if err == nil && ((u.Scheme == "http" || u.Scheme == "https") && u.Host != "" || u.Scheme == "mailto") {
		return u.String()
	}
	return ""
}

// localPath returns the file that a link's destination names, or "" if it is a URL.
func localPath(written string) string {
	u, err := url.Parse(written)
	switch {
	case err != nil && !strings.Contains(written, ":"): // as in <50% done.md>
		return written
	case err == nil && u.Scheme == "" && u.Host == "":
		return u.Path
	}
	return ""
}

func (r *Renderer) showLink(out *strings.Builder, source []byte, n ast.Node, entering bool) {
	var written, label string
	switch n := n.(type) {
	case *ast.Link:
		written = string(n.Destination)
	case *ast.Image:
		written, label = string(n.Destination), "[image] "
	case *ast.AutoLink:
		written, label = string(n.URL(source)), string(n.Label(source))
	}
	open, end := `<span class="unlinked" title="`+escape(written)+`">`, "</span>"
	if to := r.destination(written); to != "" {
		open, end = `<a rel="noreferrer" href="`+escape(to)+`">`, "</a>"
	}
	if entering {
		out.WriteString(open + escape(label))
	} else {
		out.WriteString(end)
	}
}

func (r *Renderer) showWikilink(out *strings.Builder, _ []byte, n ast.Node, entering bool) {
	switch link := n.(*wikilink); {
	case !entering:
	case r.wiki(link.target) == "":
		out.WriteString(`<span class="unlinked" title="There is no such note">` + escape(link.label) + "</span>")
	default:
		out.WriteString(`<a href="` + escape(r.wiki(link.target)) + `">` + escape(link.label) + "</a>")
	}
}

var kindWikilink = ast.NewNodeKind("Wikilink")

type wikilink struct {
	ast.BaseInline
	target, label string
}

func (*wikilink) Kind() ast.NodeKind              { return kindWikilink }
func (w *wikilink) Dump(source []byte, level int) { ast.DumpHelper(w, source, level, nil, nil) }

type wikilinks struct{}

func (wikilinks) Trigger() []byte { return []byte("![") }

func (wikilinks) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	rest, isOpen := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[["))
	if !isOpen {
		return nil
	}
	inside, after, isClosed := bytes.Cut(rest, []byte("]]"))
	if !isClosed || len(inside) == 0 || bytes.ContainsAny(inside, "[]") {
		return nil
	}
	block.Advance(len(line) - len(after))
	target, label, hasLabel := strings.Cut(string(inside), "|")
	target = strings.TrimSuffix(target, `\`) // within a table the bar is escaped
	if !hasLabel {
		label = target
	}
	return &wikilink{target: target, label: label}
}
