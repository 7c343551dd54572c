package tome

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"lore/internal/system/textfile"
)

// A layout says where the parts of a tome lie.
type layout struct {
	members []member // of the outer object, in order
	entries int
	open    int64 // the bracket that opens the entries
	end     int64 // just after the last entry, or after that bracket
}

type member struct {
	key   string
	value json.RawMessage // nil for the entries
}

func (m member) isEntries() bool { return strings.EqualFold(m.key, "entries") }

// A visitor is given each entry, and the JSON that it was read from.
type visitor func(e *Entry, raw json.RawMessage) error

// A damage is what is wrong with a tome's text, and where.
type damage string

func (d damage) Error() string { return string(d) }

// A fault is a damage that has yet to be given its line and column.
type fault struct {
	offset int64
	reason string
}

func (f fault) Error() string { return f.reason }

type scanner struct {
	*json.Decoder
	layout
	visit visitor
}

// scan reads the whole tome, and stops at the first damage or error of visit.
func (f file) scan(visit visitor) (layout, error) {
	s := scanner{Decoder: json.NewDecoder(transform.NewReader(f.text(), encoding.UTF8Validator)), visit: visit}
	err := s.readObject()
	if found, isFault := errors.AsType[fault](err); isFault {
		err = f.locate(found)
	}
	return s.layout, err
}

func (s *scanner) faultf(format string, args ...any) error {
	return fault{max(0, s.InputOffset()-1), fmt.Sprintf(format, args...)}
}

// expect reads a bracket or a brace. If the text is no JSON, [file.locate] finds a better reason.
func (s *scanner) expect(delimiter json.Delim, reason string) error {
	token, err := s.Token()
	if err != nil || token != delimiter {
		return s.faultf("%s", reason)
	}
	return nil
}

func (s *scanner) readObject() error {
	const notATome = `it must be an object with a list of "entries"`
	if err := s.expect('{', notATome); err != nil {
		return err
	}
	for s.More() {
		if err := s.readMember(); err != nil {
			return err
		}
	}
	if err := s.expect('}', notATome); err != nil {
		return err
	}
	if _, err := s.Token(); !errors.Is(err, io.EOF) {
		return s.faultf(notATome)
	}
	if s.end == 0 {
		return fault{0, `it has no "entries"`}
	}
	return nil
}

func (s *scanner) readMember() error {
	token, err := s.Token()
	if err != nil {
		return s.faultf("%v", err)
	}
	var m member
	m.key, _ = token.(string) // the decoder gives nothing else for a key
	if m.isEntries() {
		s.members = append(s.members, m)
		return s.readEntries()
	}
	if err := s.Decode(&m.value); err != nil {
		return s.faultf("%v", err)
	}
	s.members = append(s.members, m)
	return nil
}

func (s *scanner) readEntries() error {
	const notAList = `"entries" must be there once, and be a list`
	if err := s.expect('[', notAList); err != nil {
		return err
	}
	if s.end != 0 {
		return s.faultf(notAList)
	}
	s.end = s.InputOffset()
	s.open = s.end - 1
	for s.More() {
		if err := s.readEntry(); err != nil {
			return err
		}
	}
	return s.expect(']', notAList)
}

func (s *scanner) readEntry() error {
	var raw json.RawMessage
	if err := s.Decode(&raw); err != nil {
		return s.faultf("%v", err)
	}
	s.entries++
	s.end = s.InputOffset()
	start := s.end - int64(len(raw))
	if raw[0] != '{' {
		return fault{start, fmt.Sprintf("entry %d must be an object", s.entries)}
	}
	var e Entry
	err := json.Unmarshal(raw, &e)
	if mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch {
		return fault{start + mismatch.Offset - 1, fmt.Sprintf("%q of entry %d cannot be a JSON %s", mismatch.Field, s.entries, mismatch.Value)}
	}
	e.Type = cmp.Or(strings.ToLower(strings.TrimSpace(e.Type)), Types()[0])
	if e.Tags == nil {
		e.Tags = []string{}
	}
	return s.visit(&e, raw)
}

// locate reads the text whole, since a decoder that streams cannot say where a syntax error is.
func (f file) locate(found fault) error {
	whole := bytes.NewBuffer(make([]byte, 0, f.size+bytes.MinRead))
	if _, err := whole.ReadFrom(f.text()); err != nil {
		return err
	}
	text := whole.Bytes()
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return damage("it " + textfile.ErrNotText.Error())
	}
	err := json.Unmarshal(text, new(struct{}))
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		found = fault{max(0, syntax.Offset-1), syntax.Error()}
		if bytes.HasPrefix(text[found.offset:], []byte("<<<<<<<")) {
			found.reason = "it has a merge conflict in it; lore init --shared prevents those"
		}
	}
	before := text[:min(found.offset, int64(len(text)))]
	line := 1 + bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:])
	return damage(fmt.Sprintf("line %d, column %d: %s", line, column, found.reason))
}
