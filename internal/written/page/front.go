package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lore/internal/text/list"
)

// Frontmatter comes in two dialects. The vault plugin wrote each value as it was, colons
// and hashes included, which YAML rejects or cuts; Obsidian and people write real YAML. So
// it is split into fields here, by indentation, and a YAML parser sees only the values
// that need one.

// freeTextKeys are those under which the plugin wrote whatever was typed, such as 'til March.
var freeTextKeys = []string{"next-check", "revisit-after", "revive-condition", "target", "check", "last-state", "name"}

// A field is a key with all the lines of its value.
type field struct {
	key      string // in lower case
	from, to int
	value
}

func isFence(line string) bool {
	line = withoutComment(strings.TrimSpace(line))
	return len(line) >= 3 && strings.Trim(line, "-") == ""
}

// cutKey splits "key: value". What comes before the colon must look like a name.
func cutKey(line string) (key, rest string, ok bool) {
	key, rest, ok = strings.Cut(strings.TrimSpace(line), ":")
	key = strings.ToLower(strings.Trim(strings.TrimSpace(key), `"'`))
	return key, strings.TrimSpace(rest), ok && key != "" && !strings.ContainsAny(key[:1], "-#[{<>=")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

func isItem(line string) bool {
	line = strings.TrimSpace(line)
	return line == "-" || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "-\t")
}

func (p *Page) readFrontmatter() *FrontmatterError {
	p.fields, p.body = p.fields[:0], 0
	open := slices.IndexFunc(p.lines, func(line string) bool { return !isBlank(line) })
	if open < 0 || strings.TrimSpace(p.lines[open]) != "---" {
		return nil
	}
	end := open + 1
	for end < len(p.lines) && (!isFence(p.lines[end]) && bare(p.lines[end]) != "..." || indentOf(p.lines[end]) > indentOf(p.lines[open])+1) {
		end++
	}
	if end == len(p.lines) {
		return &FrontmatterError{Line: open + 1, Reason: "the frontmatter that starts here has no closing ---"}
	}
	for at := open + 1; at < end; {
		if isBlank(p.lines[at]) || isComment(p.lines[at]) {
			at++
			continue
		}
		f, err := p.readField(at, end)
		if earlier := p.field(f.key); err == nil && earlier != nil && (earlier.text != f.text || !slices.Equal(earlier.items, f.items)) {
			err = fmt.Errorf("%q is given twice, with different values", f.key)
		}
		if err != nil {
			return &FrontmatterError{Line: at + 1, Reason: err.Error()}
		}
		p.fields = append(p.fields, f)
		at = f.to
	}
	p.body = end + 1
	return nil
}

func (p *Page) readField(at, end int) (f field, err error) {
	key, first, ok := cutKey(p.lines[at])
	switch {
	case strings.HasPrefix(p.lines[at], "<<<<<<<"):
		return f, errors.New("the frontmatter has a merge conflict in it")
	case strings.HasPrefix(p.lines[at], "{"):
		return f, errors.New(`the frontmatter is in braces; write one "key: value" on each line`)
	case !ok:
		return f, errors.New(`the frontmatter has a line that is not "key: value"; is its closing --- missing?`)
	}
	f = field{key: key, from: at, to: at + 1}
	isPlain := first != "" && !strings.ContainsAny(first[:1], `"'[{|>#&!`)
	for next := at + 1; next < end; next++ {
		line := p.lines[next]
		if isBlank(line) || isComment(line) && indentOf(line) <= indentOf(p.lines[at]) {
			continue
		}
		// After a whole value, an indented key is a slip, and not more of that value.
		name, rest, isKey := cutKey(line)
		isSlip := isKey && isPlain && !strings.Contains(name, " ") && !strings.HasPrefix(rest, "//")
		closes := strings.ContainsAny(strings.TrimSpace(line)[:1], "]}")
		if isSlip || indentOf(line) <= indentOf(p.lines[at]) && !closes && (!isItem(line) || isPlain) {
			break
		}
		f.to = next + 1
	}
	f.value, err = readValue(first, p.between(at+1, f.to))
	if err != nil && f.to == at+1 && slices.Contains(freeTextKeys, key) {
		f.value, err = value{text: first}, nil
	} else if err != nil {
		err = fmt.Errorf("the value of %q %w", key, err)
	}
	return f, err
}

func (p *Page) field(key string) *field {
	for i := range p.fields {
		if p.fields[i].key == key {
			return &p.fields[i]
		}
	}
	return nil
}

// Has reports whether the frontmatter has a key, even with no value.
func (p *Page) Has(key string) bool { return p.field(key) != nil }

// IsMap reports whether a key's value is or holds a map, which reads as nothing.
func (p *Page) IsMap(key string) bool { return p.Has(key) && p.field(key).isMap }

// Text returns a value that is free text, in which # is no comment.
func (p *Page) Text(key string) string {
	f := p.field(key)
	if f == nil {
		return ""
	}
	if f.isList {
		return strings.Join(f.items, ", ")
	}
	return f.text
}

// Name returns a value that is a name, a date or the like, and so may have a comment after it.
func (p *Page) Name(key string) string {
	if f := p.field(key); f != nil && f.isPlain {
		return withoutComment(f.text)
	}
	return p.Text(key)
}

// Word is [Page.Name] in lower case.
func (p *Page) Word(key string) string { return strings.ToLower(strings.TrimSpace(p.Name(key))) }

// List returns a list, or the parts of a text between its commas.
func (p *Page) List(key string) []string {
	if f := p.field(key); f != nil && f.isList {
		return f.items
	}
	return splitItems(p.Name(key))
}

// Tags is [Page.List] for tags and the like, which lose any stray quote, bracket or #.
func (p *Page) Tags(key string) []string {
	if f := p.field(key); f != nil && strings.HasPrefix(f.text, "#") { // in "#db #perf", the second is no comment
		return list.Split(f.text)
	}
	return list.Tidy(p.List(key))
}

// Keys lists the frontmatter's keys, in order.
func (p *Page) Keys() (keys []string) {
	for _, f := range p.fields {
		keys = append(keys, f.key)
	}
	return keys
}

// Values returns every value but those of some keys.
func (p *Page) Values(except ...string) (values []string) {
	for _, f := range p.fields {
		if text := p.Text(f.key); text != "" && !slices.Contains(except, f.key) {
			values = append(values, text)
		}
	}
	return values
}

// Set gives a key a text, on its own line or on a new last one. A comment there stays.
func (p *Page) Set(key, text string) { p.set(key, scalar(text)) }

// SetList gives a key a list.
func (p *Page) SetList(key string, items []string) { p.set(key, bracketed(items)) }

func (p *Page) set(key, written string) {
	if p.body == 0 {
		p.splice(0, 0, "---", "---")
		p.body = 2
	}
	if !p.Has(key) {
		indent := ""
		if len(p.fields) > 0 {
			last := p.lines[p.fields[len(p.fields)-1].from]
			indent = last[:indentOf(last)]
		}
		p.splice(p.body-1, p.body-1, strings.TrimRight(indent+key+": "+written, " "))
	}
	for _, f := range slices.Backward(p.fields) {
		if f.key != key {
			continue
		}
		old := p.lines[f.from]
		name, rest, _ := strings.Cut(bare(old), ":")
		comment := ""
		if f.isPlain || strings.HasSuffix(withoutComment(rest), `"`) || strings.HasSuffix(withoutComment(rest), "'") {
			comment = strings.TrimRight(rest[len(withoutComment(rest)):], " \t")
		}
		p.lines = slices.Replace(p.lines, f.from, f.to, strings.TrimRight(name+": "+written, " ")+comment+old[len(bare(old)):])
	}
	_ = p.readFrontmatter() // Save checks that it still reads
}
