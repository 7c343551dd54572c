package markup

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func wiki(target string) string { return map[string]string{"a/b": "/vault/a/b.md"}[target] }

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"**b** <i>x</i>":              "<strong>b</strong> &lt;i&gt;x&lt;/i&gt;",
		"<script>\nx\n</script>":      "&lt;script&gt;\nx\n&lt;/script&gt;",
		"[a](https://e.test/?a=1&b)":  `<a rel="noreferrer" href="https://e.test/?a=1&amp;b">a</a>`,
		"![cat](http://e.test/c.png)": `href="http://e.test/c.png">[image] cat</a>`,
		"[[a/b|see]] [[c]]":           `<a href="/vault/a/b.md">see</a> <span class="unlinked" title="There is no such note">c</span>`,
		"```go\nif x { // \"<\n```":   `<span class="keyword">if</span> x { <span class="comment">// &#34;&lt;</span>`,
		"```diff\n-a\n+b\n```":        "<span class=\"line removed\">-a\n</span><span class=\"line added\">+b</span>",
	} {
		if got := string(New(wiki).Markdown(source)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", source, got)
		}
	}
	if got := New(wiki).Targets("[[a]] `[[b]]`\n\n```\n[[c]]\n```\n![[d#e|f]] [g](h%20i.md) [j](<5% k.md>) [l](https://e.test/m)"); !slices.Equal(got, []string{"a", "d#e", "h i.md", "5% k.md"}) {
		t.Errorf("the targets are %q", got)
	}
}

// FuzzOnlyKnownMarkup checks that every tag is one that the renderer means to write.
func FuzzOnlyKnownMarkup(f *testing.F) {
	for _, seed := range []string{
		"[a](javascript:alert(1)) [b](JaVa&#115;cript:x) <javascript:x> [c](//e.test) [d](data:text/html,x) [e]( javascript:x)",
		"<img src=x onerror=alert(1)> ![a](x \"onload=\") [[\"><svg>]] [x](http://e.test/\"onclick=\"x)", "```\"><script>\n<b>\n```\n| a |\n|:-:|\n| <b> |\n- [x] y",
	} {
		f.Add(seed)
	}
	tags := regexp.MustCompile(`<[^>]*>`)
	known := regexp.MustCompile(`^</?(p|em|strong|del|code|pre|br|hr|h[1-6]|ul|ol|li|blockquote|table|thead|tbody|tr|th|td|span|a|input)` +
		`( (class|title|rel|align|start|tabindex|checked|disabled|type)="[^"<>]*"| href="(https?://|mailto:|/vault/)[^"<>]*")*>$`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, r := range []*Renderer{New(nil), New(wiki)} {
			for _, tag := range tags.FindAllString(string(r.Markdown(source)), -1) {
				if !known.MatchString(tag) {
					t.Fatalf("%q gives %s", source, tag)
				}
			}
		}
	})
}
