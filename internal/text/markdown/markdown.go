// Package markdown owns writing text that anyone may have written into a markdown document.
//
// Whatever shows the document, the text brings no HTML, loads no image, links to no script, and
// cannot run on into what follows it. Hidden characters are shown as escapes.
package markdown

import (
	"strings"

	"lore/internal/text/visible"
)

// Line makes text one line that renders as it is written.
func Line(text string) string {
	return escapeSyntax(visible.Text(strings.Join(strings.Fields(text), " ")))
}

func escapeSyntax(text string) string {
	var escaped strings.Builder
	for i := range len(text) {
		switch {
		case text[i] == '<': // not \<, which some renderers do not know
			escaped.WriteString("&lt;")
		case isSyntax(text, i):
			escaped.WriteString(`\` + text[i:i+1])
		default:
			escaped.WriteByte(text[i])
		}
	}
	return escaped.String()
}

// isSyntax reports whether a byte of a line could mean something. The file is read unrendered
// too, so what is harmless where it stands is not escaped.
func isSyntax(line string, at int) bool {
	before, after := line[:at], line[at+1:]
	endsWord := after == "" || after[0] == ' '
	switch line[at] {
	case '\\', '`', '*', '[', ']':
		return true
	case '_':
		return before == "" || after == "" || !isAlnum(before[at-1]) || !isAlnum(after[0])
	case '~':
		return !strings.HasPrefix(after, "/")
	case '&':
		return !endsWord && after[0] != '&'
	case '#':
		return before == "" || after == ""
	case '>', '-', '+', '=':
		return before == ""
	case '.', ')': // the number of a list's item
		const longestNumber = 9
		return endsWord && 0 < at && at <= longestNumber && strings.Trim(before, "0123456789") == ""
	}
	return false
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || c-'0' <= 9 }

// Code makes text a code span, on one line.
func Code(text string) string {
	text = strings.ReplaceAll(visible.Text(text), "\n", " ")
	if strings.TrimSpace(text) == "" {
		return "" // `` would open a span, and not be one
	}
	fence := backticksBeyond(text)
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Block makes text a code block of a language, which may be "".
func Block(text, language string) string {
	fence := backticksBeyond(text)
	if len(fence) < len("```") {
		fence = "```"
	}
	return fence + language + "\n" + visibleLines(text) + "\n" + fence
}

// visibleLines ends a line at a lone carriage return too, as markdown does. Pasted text and progress bars have them.
func visibleLines(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	return strings.TrimRight(visible.Text(text), "\n")
}

// backticksBeyond returns more backticks than text has in a row, so that it cannot close them.
func backticksBeyond(text string) string {
	longest, run := 0, 0
	for i := range len(text) {
		if text[i] == '`' {
			run++
		} else {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// Phrase makes text, which may be markdown, one line that can follow anything. Its code spans
// stay, and the rest renders as it is written.
func Phrase(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	isPaired := len(parts)%2 == 1
	if !isPaired || strings.Contains(text, "``") {
		return Line(text)
	}
	var phrase strings.Builder
	for i, part := range parts {
		if isCode := i%2 == 1; isCode {
			phrase.WriteString("`" + visible.Text(part) + "`")
		} else {
			phrase.WriteString(escapeSyntax(visible.Text(part)))
		}
	}
	return phrase.String()
}

// Quote makes text, which is markdown already, a quotation.
func Quote(text string) string {
	// Where a tab stops depends on what the line starts with, and decides what is code.
	text = strings.ReplaceAll(text, "\t", "    ")
	return "> " + strings.ReplaceAll(Prose(text), "\n", "\n> ")
}
