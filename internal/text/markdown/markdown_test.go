package markdown

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"
)

func TestProse(t *testing.T) {
	for source, want := range map[string]string{
		"a <img onerror=x> b":              "a &lt;img onerror=x> b",
		"<!-- hide\n\nthe rest":            "&lt;!-- hide\n\nthe rest",
		"<div>\n`<b>` <i>\n</div>":         "&lt;div>\n`<b>` &lt;i>\n&lt;/div>",
		`\<b>`:                             `\\&lt;b>`,
		"![cat](https://e.test/c.png)":     `\![cat](https://e.test/c.png)`,
		"[a](javascript:x) [b](j&#97;va:)": `[a]\(javascript:x) [b]\(j&#97;va:)`,
		"[a]: https://e.test":              `[a]\: https://e.test`,
		"Try:\n~~~~ sh\nmake <x>":          "Try:\n~~~~ sh\nmake <x>\n~~~~",
		"```":                              "```\n```",
		"| a | b |\n|-|-|\n| `x|<b>` |":    "| a | b |\n|-|-|\n| `x|&lt;b>` |",
		"a\r<b>\u202e":                     "a\n" + `&lt;b>\u202e`,
	} {
		if got := Prose(source); got != want {
			t.Errorf("Prose(%q) = %q, want %q", source, got, want)
		}
	}
	for _, source := range []string{
		"## Plan\n\n**Use** `Vec<T>` if a < b && c: [docs](https://e.test/a), [file](src/a.go:12), <https://e.test>",
		"```html\n<img src=x> ![a](b)\n```\n\n    <b>indented</b>", "- item\n  ```\n  <open> until the list ends", "map[string]: x",
	} {
		if got := Prose(source); got != source {
			t.Errorf("Prose(%q) = %q", source, got)
		}
	}
}

// render is a viewer that trusts its input.
func render(t *rapid.T, document string, extensions ...goldmark.Extender) string {
	var page bytes.Buffer
	viewer := goldmark.New(goldmark.WithExtensions(extensions...), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	if err := viewer.Convert([]byte(document), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var hostileText = rapid.Custom(func(t *rapid.T) string {
	parts := []string{
		"<script>", "<img src=x>", "<!--", "<", ">", "`", "``", "```", "~~~", "~", "\n", "\n\n", "\r", "\t", " ", "    ", "> ", "- ", "1. ", "# ", "#", "=", "-",
		`\`, "|", "\n|-|-|\n", "![a]", "[a]", "[", "]", "(", ")", ": ", "javascript:x", "<javascript:x>", "https://e.test", "*", "_", "&amp;", "a", `"`,
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 16).Draw(t, "parts"), "")
})

func TestNothingBecomesMoreThanText(t *testing.T) {
	harm := regexp.MustCompile(`<script|<img|<!--|href="javascript`)
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText.Draw(t, "text")
		for _, part := range []string{Prose(text), Quote(text), Block(text, "sh"), "- " + Code(text) + " " + Code(text), "- " + Line(text), "- " + Code(text) + " → " + Phrase(text)} {
			document := "# first\n\n" + part + "\n\n# last\n"
			for _, page := range []string{render(t, document), render(t, document, extension.Table)} {
				if harm.MatchString(page) || !strings.HasSuffix(page, "<h1>last</h1>\n") {
					t.Fatalf("%q gives %s", part, page)
				}
			}
		}
	})
}

func TestALineRendersAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText.Draw(t, "text")
		want := strings.Join(strings.Fields(text), " ")
		for start, tag := range map[string]string{"# ": "<h1>", "- ": "<li>"} {
			page := render(t, start+Line(text), extension.Strikethrough)
			_, inner, _ := strings.Cut(page, tag)
			inner, _, _ = strings.Cut(inner, "<")
			if got := html.UnescapeString(inner); got != want {
				t.Fatalf("%q gives %s", text, page)
			}
		}
	})
}
