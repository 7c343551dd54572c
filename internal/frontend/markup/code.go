package markup

import (
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v3"
)

// Code renders a block of a language, which may be "" or diff.
func Code(code, language string) template.HTML {
	if strings.EqualFold(language, "diff") || strings.EqualFold(language, "patch") {
		return Diff(code, "")
	}
	return block(colouredLines(trimEnd(code), lexerOfLanguage(language)))
}

// File renders a block in the language of a file's name.
func File(code, filename string) template.HTML {
	return block(colouredLines(trimEnd(code), lexerOfFile(filename)))
}

// Lines renders each line of a file, without its "\n" and with no element around it.
func Lines(code, filename string) []template.HTML {
	var lines []template.HTML
	for _, line := range colouredLines(code, lexerOfFile(filename)) {
		lines = append(lines, template.HTML(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Diff renders a unified diff, and the code in it in the language of a file's name, which may be "".
func Diff(diff, filename string) template.HTML {
	lexer := lexerOfFile(filename)
	if len(diff) > longestColoured {
		lexer = nil
	}
	var rendered, hunk []string
	for line := range strings.Lines(trimEnd(diff)) {
		if isCode := strings.IndexByte("+- \n", line[0]) >= 0; isCode {
			hunk = append(hunk, line)
			continue
		}
		rendered = append(rendered, hunkLines(hunk, lexer)...)
		hunk = nil
		class := "line"
		if line[0] == '@' {
			class = "line hunk"
		}
		rendered = append(rendered, span(class, escape(line)))
	}
	return block(append(rendered, hunkLines(hunk, lexer)...))
}

// hunkLines colours the code before the change and after it apart, since a string or a comment may
// begin on one side only.
func hunkLines(hunk []string, lexer chroma.Lexer) (rendered []string) {
	before, after := sideOfHunk(hunk, '+', lexer), sideOfHunk(hunk, '-', lexer)
	for i, line := range hunk {
		switch line[0] {
		case '-':
			rendered = append(rendered, span("line removed", before[i]))
		case '+':
			rendered = append(rendered, span("line added", after[i]))
		default:
			rendered = append(rendered, span("line", after[i]))
		}
	}
	return rendered
}

// sideOfHunk renders all lines but those of one sign, each at its index in the hunk.
func sideOfHunk(hunk []string, without byte, lexer chroma.Lexer) []string {
	rendered := make([]string, len(hunk))
	var code strings.Builder
	var indexes []int
	for i, line := range hunk {
		if line[0] == without {
			continue
		}
		if line != "\n" {
			rendered[i], line = line[:1], line[1:]
		}
		code.WriteString(line)
		indexes = append(indexes, i)
	}
	for n, line := range colouredLines(code.String(), lexer) {
		rendered[indexes[n]] += line
	}
	return rendered
}

// trimEnd drops the line breaks that would show as empty lines at the foot of a block.
func trimEnd(code string) string { return strings.TrimRight(code, "\r\n") }

func block(lines []string) template.HTML {
	return template.HTML(`<pre tabindex="0"><code>` + strings.Join(lines, "") + "</code></pre>\n")
}

func span(class, html string) string { return `<span class="` + class + `">` + html + "</span>" }

// colouredLines returns the HTML of each line, with its "\n". No element reaches past its line.
func colouredLines(code string, lexer chroma.Lexer) (lines []string) {
	var line strings.Builder
	for _, piece := range piecesOf(code, lexer) {
		for part := range strings.Lines(piece.text) {
			text, endsLine := strings.CutSuffix(part, "\n")
			if piece.class == "" || text == "" {
				line.WriteString(escape(text))
			} else {
				line.WriteString(span(piece.class, escape(text)))
			}
			if endsLine {
				lines = append(lines, line.String()+"\n")
				line.Reset()
			}
		}
	}
	if line.Len() > 0 {
		lines = append(lines, line.String())
	}
	return lines
}
