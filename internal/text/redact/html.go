package redact

import (
	"html"
	"strings"
)

// HTML is the [Format] whose texts are what lies between tags, and the values of attributes. It
// reads what lore's templates write: there, any <, > or " within a text is escaped. A block of code is
// one text, however its colours divide it.
func HTML(document string, change func(string) string) string {
	var out strings.Builder
	write := func(escaped string) {
		text := html.UnescapeString(escaped)
		if changed := change(text); changed != text {
			escaped = html.EscapeString(changed)
		}
		out.WriteString(escaped)
	}
	for {
		text, rest, found := strings.Cut(document, "<")
		write(text)
		if !found {
			return out.String()
		}
		tag, rest, _ := strings.Cut(rest, ">")
		out.WriteByte('<')
		for i, part := range strings.Split(tag, `"`) {
			if isValue := i%2 == 1; isValue {
				out.WriteByte('"')
				write(part)
				out.WriteByte('"')
			} else {
				out.WriteString(part)
			}
		}
		out.WriteByte('>')
		// The page's own style and script must keep the hashes that its policy names.
		if tag == "style" || tag == "script" {
			end := strings.Index(rest, "</"+tag+">")
			out.WriteString(rest[:end])
			rest = rest[end:]
		}
		if tag == "code" || strings.HasPrefix(tag, "code ") {
			if code, ok := readColoured(rest); ok {
				out.WriteString(code.with(change(code.text)))
				rest = rest[len(code.html):]
			}
		}
		document = rest
	}
}

// coloured is the content of a code element, taken apart.
type coloured struct {
	html string
	text string
	tags []placedTag
}

type placedTag struct {
	tag          string
	line, column int // in the text, from 0; the column counts bytes
}

// readColoured reads up to the end of a code element. It fails at any tag that could hold a text itself.
func readColoured(document string) (code coloured, ok bool) {
	var text strings.Builder
	line, column := 0, 0
	for rest := document; ; {
		end := strings.IndexByte(rest, '<')
		if end < 0 {
			return coloured{}, false
		}
		part := html.UnescapeString(rest[:end])
		text.WriteString(part)
		line += strings.Count(part, "\n")
		column += len(part)
		if last := strings.LastIndexByte(part, '\n'); last >= 0 {
			column = len(part) - last - 1
		}
		rest = rest[end:]
		if strings.HasPrefix(rest, "</code>") {
			code.html, code.text = document[:len(document)-len(rest)], text.String()
			return code, true
		}
		tag := rest[:strings.IndexByte(rest, '>')+1]
		if isColour := tag == "</span>" || strings.HasPrefix(tag, `<span class="`) && strings.Count(tag, `"`) == 2; !isColour {
			return coloured{}, false
		}
		code.tags = append(code.tags, placedTag{tag, line, column})
		rest = rest[len(tag):]
	}
}

// with returns the HTML of another text in the same colours, or in none if its lines are others.
func (c coloured) with(text string) string {
	if text == c.text {
		return c.html
	}
	before, after := strings.SplitAfter(c.text, "\n"), strings.SplitAfter(text, "\n")
	if len(before) != len(after) {
		return html.EscapeString(text)
	}
	var out strings.Builder
	tags := c.tags
	for n, line := range after {
		move := columnsMoved(before[n], line)
		written := 0
		for ; len(tags) > 0 && tags[0].line == n; tags = tags[1:] {
			column := move(tags[0].column)
			out.WriteString(html.EscapeString(line[written:column]) + tags[0].tag)
			written = column
		}
		out.WriteString(html.EscapeString(line[written:]))
	}
	return out.String()
}

// columnsMoved says where a column of a line is once the line has changed. Those within the change go to its end.
func columnsMoved(before, after string) func(column int) int {
	shorter := min(len(before), len(after))
	sameStart, sameEnd := 0, 0
	for sameStart < shorter && before[sameStart] == after[sameStart] {
		sameStart++
	}
	for sameStart+sameEnd < shorter && before[len(before)-1-sameEnd] == after[len(after)-1-sameEnd] {
		sameEnd++
	}
	return func(column int) int {
		if column <= sameStart {
			return column
		}
		return len(after) - min(len(before)-column, sameEnd)
	}
}
