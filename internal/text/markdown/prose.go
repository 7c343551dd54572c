package markdown

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// IsTooLong reports whether a text is better shown as it is, since parsing can take time that grows with its square.
func IsTooLong(source string) bool {
	const longestText, longestLine = 100 << 10, 8 << 10
	for line := range strings.Lines(source) {
		if len(line) > longestLine {
			return true
		}
	}
	return len(source) > longestText
}

// Prose passes on text that is markdown already. Its code stays exactly as it is. Outside of
// code, HTML, images, link definitions and links that could run a script are escaped.
func Prose(source string) string {
	source = visibleLines(source)
	if IsTooLong(source) {
		return Block(source, "")
	}
	escaped := escapeOutsideCode(closeFence(source))
	if !isInert(escaped) { // an escape changed how the rest reads
		return Block(source, "")
	}
	return escaped
}

// dialects are CommonMark without and with tables, which disagree on what is code: a table's bar ends a code span.
type dialects [2]parser.Parser

var (
	asRendered = sync.OnceValue(func() dialects { return newDialects(parser.DefaultBlockParsers()) })

	// asEscaped reads text as it will be read once its HTML is escaped. A block of HTML hides the code within it.
	asEscaped = sync.OnceValue(func() dialects {
		return newDialects(slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
			return reflect.TypeOf(p.Value) == reflect.TypeOf(parser.NewHTMLBlockParser())
		}))
	})
)

func newDialects(blocks []util.PrioritizedValue) dialects {
	var both dialects
	for i := range both {
		both[i] = parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(parser.DefaultInlineParsers()...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)
	}
	const afterDefinitions = 200
	both[1].AddOptions(parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), afterDefinitions)))
	return both
}

// parse reads source with a heading after it, as in a document, and reports whether it defines a link.
func parse(p parser.Parser, source string) (document ast.Node, definesLinks bool) {
	context := parser.NewContext()
	document = p.Parse(text.NewReader([]byte(source+"\n\n# next\n")), parser.WithContext(context))
	return document, len(context.References()) > 0
}

func walk(document ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it gives no error
		if entering {
			visit(n)
		}
		return ast.WalkContinue, nil
	})
}

// closeFence ends a code block that a message leaves open, as one that was interrupted
// does, so that it does not swallow the rest of the conversation.
func closeFence(source string) string {
	document, _ := parse(asEscaped()[0], source)
	block, isOpen := document.LastChild().(*ast.FencedCodeBlock)
	if !isOpen {
		return source
	}
	firstLine := min(block.Lines().At(0).Start, len(source))
	opening := strings.TrimSuffix(source[:firstLine], "\n")
	opening = strings.TrimSpace(opening[strings.LastIndexByte(opening, '\n')+1:])
	if opening == "" {
		return source
	}
	language := strings.TrimLeft(opening, opening[:1])
	return source + "\n" + strings.TrimSuffix(opening, language)
}

// findCode tells of each byte whether every dialect takes it for code.
func findCode(source string) (isCode func(at int) bool, definesLinks bool) {
	votes := make([]uint8, len(source))
	vote := func(segment text.Segment) {
		for at := segment.Start; at < min(segment.Stop, len(source)); at++ {
			votes[at]++
		}
	}
	for _, p := range asEscaped() {
		document, defines := parse(p, source)
		definesLinks = definesLinks || defines
		walk(document, func(n ast.Node) {
			switch n := n.(type) {
			case *ast.FencedCodeBlock, *ast.CodeBlock:
				for i := range n.Lines().Len() {
					vote(n.Lines().At(i))
				}
			case *ast.Text:
				if n.Parent().Kind() == ast.KindCodeSpan {
					vote(n.Segment)
				}
			}
		})
	}
	return func(at int) bool { return int(votes[at]) == len(dialects{}) }, definesLinks
}

func escapeOutsideCode(source string) string {
	isCode, definesLinks := findCode(source)
	var escaped strings.Builder
	backslashes := 0
	for at := range len(source) {
		written := source[at : at+1]
		if !isCode(at) {
			written = escapeAt(source, at, definesLinks)
		}
		if len(written) > 1 && backslashes%2 == 1 {
			escaped.WriteByte('\\') // or the text's own backslash would undo the escape
		}
		escaped.WriteString(written)
		if source[at] == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return escaped.String()
}

// escapeAt returns how to write a byte that is not code.
func escapeAt(source string, at int, definesLinks bool) string {
	before, after := source[:at], source[at+1:]
	switch c := source[at]; {
	case c == '<' && after != "" && (isLetter(after[0]) || strings.ContainsAny(after[:1], "/!?")) && !isWebAddress(after):
		return "&lt;"
	case c == '!' && strings.HasPrefix(after, "["):
		return `\!` // which leaves a link to the image
	case c == '(' && strings.HasSuffix(before, "]") && !isHarmless(destinationIn(after)):
		return `\(`
	case c == ':' && strings.HasSuffix(before, "]") && definesLinks:
		return `\:` // a definition is not shown, and holds for the whole document
	}
	return source[at : at+1]
}

func destinationIn(text string) string {
	text = strings.TrimLeft(text, " \t\n")
	if end := strings.IndexAny(text, " \t\n)"); end >= 0 {
		return text[:end]
	}
	return text
}

func isWebAddress(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// isHarmless reports whether a link leads to the web, to mail or to a file beside the document.
func isHarmless(destination string) bool {
	beforePath, _, _ := strings.Cut(destination, "/")
	mayHaveScheme := strings.ContainsAny(beforePath, `:&\`)
	return !mayHaveScheme || isWebAddress(destination) || strings.HasPrefix(destination, "mailto:")
}

// isInert checks the result as a renderer would read it.
func isInert(source string) bool {
	inert := true
	for _, p := range asRendered() {
		document, definesLinks := parse(p, source)
		if definesLinks || document.LastChild().Kind() != ast.KindHeading {
			return false
		}
		walk(document, func(n ast.Node) {
			switch n := n.(type) {
			case *ast.RawHTML, *ast.HTMLBlock, *ast.Image:
				inert = false
			case *ast.Link:
				inert = inert && isHarmless(string(n.Destination))
			}
		})
	}
	return inert
}
