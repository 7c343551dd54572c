package page

import (
	"regexp"
	"slices"
	"strings"
)

// A heading is one that is not inside a code fence or a comment.
type heading struct {
	line, level int
	name        string
}

func (p *Page) headings() (found []heading) {
	for i := p.body; i < len(p.lines); i++ {
		line := strings.TrimLeft(p.lines[i], " ")
		if line == "" || indentOf(p.lines[i]) > 3 {
			continue
		}
		switch run := len(line) - len(strings.TrimLeft(line, line[:1])); {
		case line[0] == '#' && run <= 6 && (isBlank(line[run:]) || indentOf(line[run:]) > 0):
			name := strings.TrimSpace(line[run:])
			if open := strings.TrimRight(name, "#"); strings.HasSuffix(open, " ") {
				name = strings.TrimSpace(open)
			}
			found = append(found, heading{i, run, name})
		case run >= 3 && (line[0] == '~' || line[0] == '`' && !strings.Contains(line[run:], "`")):
			i = p.blockEnd(i, func(other string) bool {
				other = strings.TrimSpace(other)
				return len(other) >= run && strings.Trim(other, line[:1]) == ""
			})
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			i = p.blockEnd(i, func(other string) bool { return strings.Contains(other, "-->") })
		}
	}
	return found
}

// blockEnd returns the line that closes a block. One that is never closed is taken for a
// slip, or it would swallow every section after it.
func (p *Page) blockEnd(start int, closes func(string) bool) int {
	return start + 1 + slices.IndexFunc(p.lines[start+1:], closes)
}

// Title returns the first H1, or "".
func (p *Page) Title() string {
	for _, h := range p.headings() {
		if h.level == 1 {
			return h.name
		}
	}
	return ""
}

func looseName(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(name, "’", "'")), " "))
}

// span returns the lines of an H2 section after its heading, with its subsections. A name
// that is spelt exactly wins over one in other case or spacing.
func (p *Page) span(name string) (from, to int, found bool) {
	all := p.headings()
	i := slices.IndexFunc(all, func(h heading) bool { return h.level == 2 && h.name == name })
	if i < 0 {
		i = slices.IndexFunc(all, func(h heading) bool { return h.level == 2 && looseName(h.name) == looseName(name) })
	}
	if i < 0 {
		return 0, 0, false
	}
	if next := slices.IndexFunc(all[i+1:], func(h heading) bool { return h.level <= 2 }); next >= 0 {
		return all[i].line + 1, all[i+1+next].line, true
	}
	return all[i].line + 1, len(p.lines), true
}

// Section returns the lines of an H2 section.
func (p *Page) Section(name string) []string {
	from, to, _ := p.span(name)
	return p.between(from, to)
}

// A Part is an H2 section or, with no name, the text before the first.
type Part struct{ Name, Text string }

// Parts returns the body, section by section.
func (p *Page) Parts() []Part {
	parts, from := []Part{{}}, p.body
	for _, h := range append(p.headings(), heading{line: len(p.lines), level: 2}) {
		if h.level == 2 {
			parts[len(parts)-1].Text = strings.Join(p.between(from, h.line), "\n")
			parts = append(parts, Part{Name: h.name})
			from = h.line + 1
		}
	}
	return parts[:len(parts)-1]
}

func trimmedLines(text string) []string {
	lines := splitLines(strings.TrimRight(text, " \t\r\n"))
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	return lines
}

// Append adds text after the last line of a section that is not blank. A section that is
// missing is added at the end.
func (p *Page) Append(section, text string) {
	from, to, found := p.span(section)
	if !found {
		p.AppendLines("## " + section + "\n" + strings.Join(trimmedLines(text), ""))
		return
	}
	for to > from && isBlank(p.lines[to-1]) {
		to--
	}
	p.splice(to, to, trimmedLines(text)...)
}

// AppendLines adds text to the end of the page, after a blank line.
func (p *Page) AppendLines(text string) {
	added := trimmedLines(text)
	if last := len(p.lines) - 1; last >= 0 && !isBlank(p.lines[last]) {
		added = slices.Insert(added, 0, "")
	}
	p.splice(len(p.lines), len(p.lines), added...)
}

// Prepend adds text directly under the heading of a section.
func (p *Page) Prepend(section, text string) {
	if from, _, found := p.span(section); found {
		p.splice(from, from, trimmedLines(text)...)
	} else {
		p.Append(section, text)
	}
}

var codeOrComment = regexp.MustCompile("(?s)```.*?```|`[^`\\n]+`|<!--.*?-->")

// WithoutComments removes the HTML comments of markdown. Within code there are none.
func WithoutComments(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	return codeOrComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '<' {
			return ""
		}
		return match
	})
}
