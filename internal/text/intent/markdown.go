package intent

import (
	"slices"
	"strings"
	"unicode"
)

// headingOf returns the text of a markdown heading.
func headingOf(line string) (string, bool) {
	text := strings.TrimLeft(line, "#")
	return strings.TrimSpace(text), text != line && strings.HasPrefix(text, " ")
}

// isLabel reports whether a word can number an item of a list: 3, 12 or b.
func isLabel(word string) bool {
	if len(word) == 1 && 'a' <= word[0]|0x20 && word[0]|0x20 <= 'h' {
		return true
	}
	return word != "" && len(word) <= 2 && strings.Trim(word, "0123456789") == ""
}

// withoutBullet returns a list's item without its "-" or "1.", and any other line as it is.
func withoutBullet(line string) string {
	bullet, item, _ := strings.Cut(line, " ")
	number := strings.TrimRight(bullet, ".)")
	if bullet == "-" || bullet == "*" || bullet == "•" || number != bullet && isLabel(number) {
		return item
	}
	return line
}

// labelOf returns the number or letter by which a line offers a choice, as in "2. Cache it",
// "**Option B:** Cache it", "(a) Cache it" or a table's "| 2 | Cache it |".
func labelOf(line string) string {
	_, isHeading := headingOf(line)
	isMarked := isHeading || strings.Contains(line[:min(len(line), 6)], "**")
	fields := strings.Fields(strings.NewReplacer("*", "", "#", "").Replace(strings.TrimLeft(line[:min(len(line), 40)], "-|•")))
	for i, field := range fields[:min(len(fields), 2)] {
		label := strings.TrimRight(strings.TrimPrefix(field, "("), ".):：")
		isSetApart := label != field || i+1 < len(fields) && strings.ContainsAny(fields[i+1], "—–|(") || i+1 < len(fields) && fields[i+1] == "-"
		// Only a heading or bold type makes "Option 2" a label, and not a sentence that names one.
		if isLabel(label) && (isSetApart || isMarked && i == 1) && (i == 0 || isMarked || strings.HasSuffix(field, ":")) {
			return strings.ToLower(label)
		}
	}
	return ""
}

var markup = strings.NewReplacer("**", "", "|", " ")

// unformatted returns a line without its marks of emphasis or of a heading.
func unformatted(line string) string {
	if heading, isHeading := headingOf(line); isHeading {
		line = heading
	}
	return strings.Join(strings.Fields(markup.Replace(line)), " ")
}

// paragraphs returns the lines of each paragraph of some markdown, without code and rules.
func paragraphs(text string) (all [][]string) {
	isCode, isNew := false, true
	for line := range strings.Lines(text) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			isCode, isNew = !isCode, true
		case isCode:
		case !strings.ContainsFunc(line, unicode.IsLetter):
			isNew = isNew || !strings.HasPrefix(line, "|")
		case isNew, strings.HasPrefix(line, "#"):
			all, isNew = append(all, []string{line}), false
		default:
			all[len(all)-1] = append(all[len(all)-1], line)
		}
	}
	return all
}

// shorten cuts text to about so many bytes, at a space if it has any.
func shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	text = strings.ToValidUTF8(text[:bytes], "")
	if space := strings.LastIndexByte(text, ' '); space > bytes/2 {
		text = text[:space]
	}
	return text + "…"
}

// Prose returns a message of an agent's without its code, tables and markup.
func Prose(text string) string {
	var kept []string
	for _, line := range slices.Concat(paragraphs(strings.TrimPrefix(text, planHandOver))...) {
		if heading, isHeading := headingOf(line); isHeading {
			line = heading + ":"
		}
		if !strings.HasPrefix(line, "|") {
			kept = append(kept, unformatted(line))
		}
	}
	return strings.Join(kept, " ")
}
