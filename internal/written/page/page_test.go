package page

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"lore/internal/system/textfile"
)

const clean = "---\ntype: deferred\nstatus: open\nsurfaces: [auth, api]\n---\n\n# Café\n\n## What\ntext\n\n## Context\n"

func mustParse(t *testing.T, text string) *Page {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return p
}

func TestAnEditKeepsHowTheFileWasSaved(t *testing.T) {
	edited := strings.NewReplacer("open", "resolved", "\ntext\n", "\ntext\nmore\n").Replace(clean)
	for name, save := range map[string]func(string) string{
		"BOM":              func(s string) string { return "\ufeff" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"no last line end": func(s string) string { return strings.TrimSuffix(s, "\n") },
	} {
		p := mustParse(t, save(clean))
		if p.Word("status") != "open" || p.Title() != "Café" {
			t.Errorf("%s: read %q and %q", name, p.Word("status"), p.Title())
		}
		p.Set("status", "resolved")
		p.Append("What", "more")
		if got, err := saved(t, p); err != nil || got != save(edited) {
			t.Errorf("%s: wrote %q, %v", name, got, err)
		}
	}
}

func saved(t *testing.T, p *Page) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "note.md")
	if err := p.Save(path); err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func TestUTF16IsSavedAsUTF8UnlessThatLosesSomeOfIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := saved(t, mustParse(t, wide)); err != nil || got != clean {
		t.Errorf("wrote %q, %v", got, err)
	}
	for name, damage := range map[string]string{"half a pair": "\x3d\xd8\n\x00", "half a unit": "a"} {
		if got, err := saved(t, mustParse(t, wide+damage)); !errors.Is(err, textfile.ErrNotText) {
			t.Errorf("%s: wrote %q, %v", name, got, err)
		}
	}
}

func TestInvalidUTF8IsRefusedAndNotReplaced(t *testing.T) {
	for _, text := range []string{"caf\xe9", "\ufeffcaf\xe9", "a\x00b\x00"} {
		if _, err := Parse([]byte(text)); !errors.Is(err, textfile.ErrNotText) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestListsInEveryDialect(t *testing.T) {
	for _, written := range []string{
		"[auth, api]", "[ \"auth\",'api' ]", "auth, api", "\n  - auth\n  - \"api\" # why", "\n- auth\n- api", "[\n  auth,\n  api,\n]",
		"\n  - \"[[auth]]\"\n  - \"[[api|The API]]\"", "[auth, api] # both",
	} {
		p := mustParse(t, "---\nSurfaces : "+written+"\nstatus: 'Open'\n---\n")
		if got := p.List("surfaces"); !slices.Equal(got, []string{"auth", "api"}) || p.Word("status") != "open" {
			t.Errorf("%q read as %q, %q", written, got, p.Word("status"))
		}
	}
}

func TestTextsInEveryDialect(t *testing.T) {
	for written, want := range map[string]string{
		"when: JWKS #2": "when: JWKS #2", `"a: \"b\""`: `a: "b"`, "'it''s'": "it's", ">\n  one\n  two": "one two", "": "", "null": "",
		"'til v2": "'til v2", "[Q3 maybe": "[Q3 maybe", "@scope/name": "@scope/name", "*really": "*really", `"fast" is relative`: `"fast" is relative`,
	} {
		if got := mustParse(t, "---\nnext-check: "+written+"\n--- # end\n").Text("next-check"); got != want {
			t.Errorf("%q read as %q, want %q", written, got, want)
		}
	}
}

func TestBrokenFrontmatterIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"---\na: b\n": "line 1", "---\na: b\nprose here\n---\n": "line 3", "---\na: [b\n---\n": "line 2", "---\na: b\na: c\n---\n": "twice",
		"---\n<<<<<<< HEAD\n---\n": "merge conflict",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if mustParse(t, `---\nstatus: open\n---`).Has("status") {
		t.Error("a fence must stand alone on its line")
	}
}

func TestWrittenValuesReadBackHereAndAsYAML(t *testing.T) {
	pieces := []string{"a", "é", ": ", " #", `"`, "'", `\`, "[", "]", "{", ",", "-", "*", "&", "!", "|", ">", "%", "@", "no", "12", "null", "~", "? "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var parts []string
		for range 1 + random.IntN(4) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(strings.Fields(strings.Join(parts, "")), " ")
		if strings.HasPrefix(text, "[[") { // a link reads as its target
			continue
		}
		p := New("")
		p.Set("text", text)
		p.SetList("list", []string{text, "z"})
		var asYAML struct {
			Text any
			List []any
		}
		if err := yaml.Unmarshal([]byte(p.Source()), &asYAML); err != nil || asYAML.Text != text || !slices.Equal(asYAML.List, []any{text, "z"}) {
			t.Fatalf("YAML reads %q as %v, %v", p.Source(), asYAML, err)
		}
		if read := mustParse(t, p.Source()); read.Text("text") != text || !slices.Equal(read.List("list"), []string{text, "z"}) {
			t.Fatalf("%q read as %q and %q", p.Source(), read.Text("text"), read.List("list"))
		}
	}
}

func FuzzAPageIsItsBytes(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("\ufeff---\r\nstatus:\r\n  - a\r\nk: |\r\n  ---\r\n---\r\n```\r\n## What"))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data)
		if err != nil {
			return
		}
		if written, _ := textfile.Encode(p.Source(), data); utf8.Valid(data) && !bytes.Equal(written, data) {
			t.Fatalf("became %q", written)
		}
		p.Set("status", "resolved")
		p.Append("What", "more")
		if again, err := Parse([]byte(p.Source())); err == nil && again.Word("status") != "resolved" {
			t.Fatalf("the status is %q in %q", again.Word("status"), p.Source())
		}
	})
}
