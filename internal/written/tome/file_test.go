package tome

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"lore/internal/system/textfile"
)

func TestAnEntryIsAddedInTheStyleOfTheFile(t *testing.T) {
	const (
		before = "{\n\t\"entries\": [\n\t\t{\"content\": \"認証 🚀\"}\n\t],\n\t\"ü\": 1\n}\n"
		added  = ",\n\t\t{\n\t\t\t\"id\": \"\",\n\t\t\t\"timestamp\": \"\",\n\t\t\t\"type\": \"\",\n\t\t\t\"content\": \"é\",\n\t\t\t\"tags\": []\n\t\t}"
	)
	after := strings.Replace(before, "\n\t]", added+"\n\t]", 1)
	for _, c := range []struct{ saved, written encoding.Encoding }{
		{unicode.UTF8, unicode.UTF8},
		{unicode.UTF8BOM, unicode.UTF8BOM},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF8},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF8},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			saved, _ := c.saved.NewEncoder().String(strings.ReplaceAll(before, "\n", lineEnd))
			want, _ := c.written.NewEncoder().String(strings.ReplaceAll(after, "\n", lineEnd))
			var got bytes.Buffer
			err := inMemory([]byte(saved)).copyWith(&Entry{Content: "é", Tags: []string{}}, &got)
			if err != nil || got.String() != want {
				t.Errorf("with %v and %q: got %q, %v", c.saved, lineEnd, got.Bytes(), err)
			}
		}
	}
}

var damagedTomes = map[string]string{
	"":                                    "line 1, column 1: unexpected end",
	"[]":                                  "line 1, column 1: it must be an object",
	"{}":                                  `it has no "entries"`,
	`{"entries": {}}`:                     `column 13: "entries" must be there once`,
	`{"entries": [], "Entries": []}`:      `column 28: "entries" must be there once`,
	`{"entries": []} {}`:                  "column 17: invalid character '{' after top-level value",
	`{"entries": [{}`:                     "unexpected end",
	`{"entries": [{},]}`:                  "column 17: invalid character ']'",
	"{\"entries\": [\r\n{},\r\n 7]}":      "line 3, column 2: entry 2 must be an object",
	`{"entries": [{"é": 1, "tags": 1}]}`:  `column 31: "tags" of entry 1 cannot be a JSON number`,
	"{\"entries\": [\n<<<<<<< HEAD\n]}":   "line 2, column 1: it has a merge conflict",
	"{\"entries\": [{\"id\": \"\xe9\"}]}": "is not UTF-8 text",
}

func TestDamageIsNamedWithItsPlace(t *testing.T) {
	for text, want := range damagedTomes {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// Whatever is accepted is still JSON after a write, and has one more entry.
func FuzzWrite(f *testing.F) {
	for text := range damagedTomes {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"a": [1], "entries": [ ] }`))
	f.Add([]byte("\ufeff" + `{"entries":[{"id":"a"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var written bytes.Buffer
		if inMemory(data).copyWith(&Entry{Content: "new"}, &written) != nil {
			return
		}
		before, _ := parse(data)
		after, err := parse(written.Bytes())
		if err != nil || len(after.entries) != len(before.entries)+1 {
			t.Fatalf("%q: %v", written.Bytes(), err)
		}
		if text, err := textfile.Decode(written.Bytes()); err == nil && !json.Valid([]byte(text)) {
			t.Fatalf("%q is not JSON", text)
		}
	})
}
