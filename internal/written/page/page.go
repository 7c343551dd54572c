// Package page owns the markdown file with frontmatter: reading it however it was saved,
// and changing it without touching any other line.
//
// A Page is its lines, each with its own line end. Frontmatter is read as fields of those
// lines (front.go, value.go) and the body as sections (section.go), and an edit replaces or
// inserts lines. Nothing is ever written out from a parsed form.
package page

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// A Page is a markdown file.
type Page struct {
	lines    []string
	original []byte // the file that was parsed
	end      string // of the lines that are added

	fields []field
	body   int // the first line after the frontmatter; 0 if there is none
}

// A FrontmatterError says where frontmatter cannot be read.
type FrontmatterError struct {
	Line   int
	Reason string
	Text   string // the whole page
}

func (e *FrontmatterError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Words returns each value of a key whose own line can still be read, as [Page.Word] would.
func (e *FrontmatterError) Words(key string) (words []string) {
	lines := splitLines(strings.TrimSpace(e.Text))[1:]
	for i := 0; i < len(lines) && !isFence(lines[i]); i++ {
		if p, err := Parse([]byte("---\n" + bare(lines[i]) + "\n---\n")); err == nil && indentOf(lines[i]) == 0 && p.Word(key) != "" {
			words = append(words, p.Word(key))
		}
	}
	return words
}

// New returns a page of text that has no frontmatter.
func New(text string) *Page { return &Page{lines: splitLines(text), end: "\n"} }

// Parse reads a file's bytes.
func Parse(data []byte) (*Page, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("it %w", err)
	}
	p := &Page{lines: splitLines(text), original: data, end: textfile.LineEnd(text)}
	if fault := p.readFrontmatter(); fault != nil {
		fault.Text = text
		return nil, fault
	}
	return p, nil
}

// Read reads a file. An error names it.
func Read(path string) (*Page, error) {
	data, err := textfile.ReadBytes(path, 1)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, os.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	p, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Source returns the page's whole text, frontmatter and line ends included.
func (p *Page) Source() string { return strings.Join(p.lines, "") }

// Save replaces a file with the page. It refuses one that could not be read back.
func (p *Page) Save(path string) error {
	const maxBytes = 1 << 20
	data, err := textfile.Encode(p.Source(), p.original)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	if len(data) > maxBytes {
		return fmt.Errorf("%s would be %d bytes long, and the limit for a note is 1 MiB", path, len(data))
	}
	if _, err := Parse(data); err != nil {
		return fmt.Errorf("%s was not changed, since it could not be read afterwards: %w", path, err)
	}
	return safefile.Replace(path, data)
}

func splitLines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	if !strings.Contains(text, "\r") { // the usual case, and several times as quick
		return slices.AppendSeq(lines, strings.Lines(text))
	}
	for text != "" {
		end := len(text)
		if i := strings.IndexAny(text, "\r\n"); i >= 0 {
			end = i + len(textfile.LineEnd(text[i:]))
		}
		lines = append(lines, text[:end])
		text = text[end:]
	}
	return lines
}

func bare(line string) string { return strings.TrimRight(line, "\r\n") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// splice replaces some lines with others, which have no ends yet.
func (p *Page) splice(from, to int, lines ...string) {
	if from > 0 && len(lines) > 0 && p.lines[from-1] == bare(p.lines[from-1]) {
		p.lines[from-1] += p.end
	}
	for i := range lines {
		lines[i] = bare(lines[i]) + p.end
	}
	p.lines = slices.Replace(p.lines, from, to, lines...)
}

// Lines returns the body's lines without their ends.
func (p *Page) Lines() []string { return p.between(p.body, len(p.lines)) }

func (p *Page) between(from, to int) []string {
	lines := make([]string, to-from)
	for i := range lines {
		lines[i] = bare(p.lines[from+i])
	}
	return lines
}

// DeleteLines removes lines of the body, numbered as by [Page.Lines].
func (p *Page) DeleteLines(numbers []int) {
	for _, n := range slices.Backward(slices.Sorted(slices.Values(numbers))) {
		p.splice(p.body+n, p.body+n+1)
	}
}
