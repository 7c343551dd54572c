package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/text/quoted"
	"lore/internal/transcript"
)

const (
	// pageBytes is half of what Claude Code passes to the model whole.
	pageBytes     = 24_000
	longestRemark = 2_000
)

// paging is the parameter of every tool whose reply can outgrow a page.
type paging struct {
	Page int `json:"page,omitempty" jsonschema:"of a long reply"`
}

// quote returns one page of recalled text in its wrapper. After it comes the way to the next
// page or, on the last, the footer.
func (p paging) quote(text, footer string) (string, error) {
	pages, number := paginate(terminal.Safe(text)), cmp.Or(p.Page, 1)
	if number < 1 || number > len(pages) {
		return "", fmt.Errorf("there is no page %d; this reply has %s", number, terminal.Count(len(pages), "page"))
	}
	if number < len(pages) {
		footer = fmt.Sprintf("Page %d of %d. Next: the same call with page=%d", number, len(pages), number+1)
	}
	return strings.TrimSpace(quoted.Wrap(pages[number-1]) + "\n" + footer), nil
}

// paginate breaks at line ends where there are any.
func paginate(text string) (pages []string) {
	for len(text) > pageBytes {
		page := head(text, pageBytes)
		if i := strings.LastIndexByte(page, '\n'); i > pageBytes/2 {
			page = page[:i+1]
		}
		pages, text = append(pages, page), text[len(page):]
	}
	return append(pages, text)
}

// head returns at most size bytes, in whole characters.
func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for least := size - utf8.UTFMax; size > least && !utf8.RuneStart(text[size]); {
		size--
	}
	return text[:size]
}

func clip(text string, size int) string {
	if kept := head(text, size); kept != text {
		return fmt.Sprintf("%s… [%d more bytes]", kept, len(text)-len(kept))
	}
	return text
}

// indented keeps a stored line from passing for one of the reply's own headings.
func indented(prefix, text string) string {
	text = strings.TrimRight(text, " \r\n")
	if text == "" {
		return ""
	}
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) + "\n"
}

// line joins the parts that are not empty, on one line.
func line(parts ...string) string {
	return strings.ReplaceAll(present.Joined(parts...), "\n", " ") + "\n"
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func dateTime(at scope.Instant) string {
	return when(at != 0, at.In(time.Local).Format("2006-01-02 15:04"))
}

// speaker names who a message is from, and in what capacity.
func speaker(t transcript.Type, author scope.Author, tool string) string {
	if t.Role() == transcript.User && author.IsOther {
		return author.Or("") + " (not the user)"
	}
	if t == transcript.Prompt || t == transcript.Reply {
		return string(t.Role())
	}
	return strings.TrimSpace(t.String() + " " + tool)
}

func words[T ~string](values []T) (list []string) {
	for _, value := range values {
		list = append(list, string(value))
	}
	return list
}
