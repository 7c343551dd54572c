// Package note owns the notes of lore remember: what one is, and how they are stored,
// found and merged. Each is also a document of the full-text index, so search finds it.
package note

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"lore/internal/text/redact"
)

// MaxBytes is the most text that one note holds.
const MaxBytes = 1 << 20

// Types lists the types of note. The first is the default.
func Types() []string { return []string{"note", "decision", "lesson", "reminder", "tag", "todo"} }

// A Note is one note. Its JSON is the graph plugin's row, with a few fields more.
type Note struct {
	ID          int64    `json:"id"`
	UUID        string   `json:"uuid"` // the same in every store; ids collide
	ProjectName Optional `json:"project_name"`
	ProjectPath Optional `json:"project_path"`
	SessionID   Optional `json:"session_id"`
	FilePath    Optional `json:"file_path"`
	Type        string   `json:"note_type"`
	Title       string   `json:"title"`
	Body        Optional `json:"body"`
	Tags        Optional `json:"tags"` // separated by commas
	CreatedAt   Time     `json:"created_at"`
	UpdatedAt   Time     `json:"updated_at"`

	Person string `json:"person,omitempty"` // who wrote it, if it is another person's from a hub
}

// Optional is text that is null in JSON when empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(string(o))
	return data.Bytes(), err
}

// A Time is Unix milliseconds, at a whole second.
type Time int64

const second Time = 1000

// TimeOf returns t as a Time.
func TimeOf(t time.Time) Time { return Time(t.Unix() * 1000) }

func (t Time) String() string { return time.UnixMilli(int64(t)).UTC().Format(time.RFC3339) }

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads RFC 3339, and the UTC forms that SQLite writes.
func (t *Time) UnmarshalText(text []byte) error {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(strings.TrimSpace(string(text)), " ", "T", 1)); err == nil {
			*t = TimeOf(at)
			return nil
		}
	}
	return fmt.Errorf("%q is not a time such as 2026-03-14T09:30:00Z", text)
}

// Text is all that the note is found by.
func (n *Note) Text() string {
	return strings.TrimSpace(n.Title + "\n" + string(n.Body) + "\n" + string(n.Tags))
}

func (n *Note) check() error {
	if strings.TrimSpace(n.Title) == "" {
		return errors.New("a note needs a title")
	}
	return n.CheckSize()
}

// CheckSize refuses a note that is over [MaxBytes].
func (n *Note) CheckSize() error {
	if size := len(n.Title) + len(n.Body) + len(n.Tags); size > MaxBytes {
		return fmt.Errorf("the note is %d bytes long, and the limit is 1 MiB", size)
	}
	return nil
}

// clean makes the note's text fit to store or show.
func (n *Note) clean() {
	clean := func(text string) string {
		return redact.Text(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
	}
	n.Title, n.Body, n.Tags = clean(n.Title), Optional(clean(string(n.Body))), Optional(clean(string(n.Tags)))
	n.Person = personIn(n.UUID)
}

// SplitType parts "decision: chose X" into its type and the rest. Text with no such
// prefix has no type.
func SplitType(text string) (noteType, rest string) {
	prefix, rest, found := strings.Cut(text, ":")
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	if found && slices.Contains(Types(), prefix) && !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, ":") {
		return prefix, strings.TrimSpace(rest)
	}
	return "", strings.TrimSpace(text)
}

// SplitTitle parts text into its first sentence or line, and the rest.
func SplitTitle(text string) (title, body string) {
	title, _, _ = strings.Cut(text, "\n")
	for i := 1; i+2 < len(title); i++ {
		if next, _ := utf8.DecodeRuneInString(title[i+2:]); strings.ContainsRune(".?!", rune(title[i])) && title[i+1] == ' ' && unicode.IsUpper(next) &&
			!isAbbreviation(title[strings.LastIndexByte(title[:i], ' ')+1:i]) {
			title = title[:i+1]
		}
	}
	return strings.TrimSpace(title), strings.TrimSpace(text[len(title):])
}

func isAbbreviation(word string) bool {
	return len(word) == 1 || slices.Contains([]string{"e.g", "i.e", "vs", "etc", "cf", "dr", "mr", "ms", "mrs"}, strings.ToLower(strings.TrimLeft(word, "(")))
}
