package markup

import (
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/chroma/v3/lexers"
	"golang.org/x/time/rate"

	"lore/internal/text/redact"
)

// withLexingTime keeps one test from using up the time of the next.
func withLexingTime(t testing.TB, limiter *rate.Limiter) {
	usual := lexingTime
	lexingTime = limiter
	t.Cleanup(func() { lexingTime = usual })
}

func endlessTime() *rate.Limiter { return rate.NewLimiter(1e9, 1e9) }

var ownTags = regexp.MustCompile(`^<pre tabindex="0"><code>|</code></pre>\n$|<span class="[a-z ]+">|</span>`)

func textOf(t testing.TB, rendered template.HTML) string {
	escaped := ownTags.ReplaceAllString(string(rendered), "")
	if strings.ContainsAny(escaped, `<>"`) {
		t.Fatalf("there is foreign markup in %s", rendered)
	}
	return html.UnescapeString(escaped)
}

func TestColours(t *testing.T) {
	for _, c := range []struct {
		got  template.HTML
		want string
	}{
		{Code("def f(): # if", "Python"), `<span class="keyword">def</span> <span class="symbol">f</span>(): <span class="comment"># if</span>`},
		{Code("if x", "no-such-language"), "<code>if x</code>"},
		{File("fn x\r\nlet y", `C:\src\a.rs`), "\r\n" + `<span class="keyword">let</span> y`},
		{File("FROM x", "/src/Dockerfile"), `<span class="keyword">FROM</span>`},
		{Diff("@@ -1 +1 @@\n-/* if\n+if\n x */", "a.go"), `<span class="line hunk">@@ -1 +1 @@` + "\n" + `</span><span class="line removed">-<span class="comment">/* if</span>` + "\n" +
			`</span><span class="line added">+<span class="keyword">if</span>` + "\n" + `</span><span class="line"> x */</span>`},
	} {
		if !strings.Contains(string(c.got), c.want) {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
	want := []template.HTML{`<span class="comment">/* a</span>`, "", `<span class="comment">b */</span>`}
	if got := Lines("/* a\n\nb */\n", "a.c"); !slices.Equal(got, want) {
		t.Errorf("the lines are %q", got)
	}
}

const awkward = "+a = \"<b>\" # &amp; é\r\n\n-\t/* 'x\n@@ \xff ${y} <?php `z`\r \n+"

func TestEveryLanguageKeepsTheText(t *testing.T) {
	withLexingTime(t, endlessTime())
	for _, language := range lexers.Names(false) {
		if got := textOf(t, Code(awkward, language)); got != awkward {
			t.Errorf("%s gives %q", language, got)
		}
	}
}

func FuzzTextIsKept(f *testing.F) {
	withLexingTime(f, endlessTime())
	for _, name := range []string{"a.go", "a.md", "a.sh", "a.html", "a.yaml", "a.svelte", "["} {
		f.Add(awkward, name)
	}
	f.Fuzz(func(t *testing.T, code, name string) {
		want := strings.ReplaceAll(code, "\x00", "\uFFFD") // HTML has no NUL
		for _, rendered := range []template.HTML{Code(code, name), File(code, name), Diff(code, name)} {
			if got := textOf(t, rendered); got != trimEnd(want) {
				t.Errorf("%q gives %q", code, got)
			}
		}
		var got []string
		for _, line := range Lines(code, name) {
			got = append(got, textOf(t, line))
		}
		if strings.Join(got, "\n") != strings.TrimSuffix(want, "\n") {
			t.Errorf("%q gives the lines %q", code, got)
		}
	})
}

func TestSlowCodeIsShownPlain(t *testing.T) {
	withLexingTime(t, rate.NewLimiter(1000, 100_000))
	slow := strings.Repeat("/* a ", 40_000)
	start := time.Now()
	for range 20 {
		if got := textOf(t, Code(slow, "java")); got != slow {
			t.Fatal("the text has changed")
		}
	}
	if took := time.Since(start); took > 10*timeForOneBlock {
		t.Errorf("it took %s", took)
	}
}

func TestSharingMasksAcrossColours(t *testing.T) {
	withLexingTime(t, endlessTime())
	const code = "+cd /var/home/ann/if/1 /home/ben.7/x C:\\Users\\cy\\for\n-psql postgres://app:9in.for4Zq@db.test/a\n+return 1"
	want := redact.NewSharing("/var/home/ann").Document(code, redact.Lines)
	if regexp.MustCompile(`ann|ben|cy|4Zq`).MatchString(want) {
		t.Fatalf("even plain text gives %s", want)
	}
	for _, name := range []string{"a.go", "a.js", "a.py", "a.sh", "a.sql", "a.yaml"} {
		for _, rendered := range []template.HTML{File(code, name), Diff(code, name)} {
			shared := redact.NewSharing("/var/home/ann").Document(string(rendered), redact.HTML)
			if got := textOf(t, template.HTML(shared)); got != want {
				t.Errorf("%s gives %q", name, got)
			}
		}
	}
	shared := redact.NewSharing("").Document(string(Diff(code, "a.go")), redact.HTML)
	if !strings.Contains(shared, `<span class="line added">+<span class="keyword">return</span>`) {
		t.Errorf("the colours are lost in %s", shared)
	}
}
