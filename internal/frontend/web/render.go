package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/system/price"
)

//go:embed templates/*.html assets/*.css assets/*.js
var files embed.FS

// joined returns the assets of one type as one text, in the order of their names.
func joined(extension string) string {
	var text strings.Builder
	names, _ := fs.Glob(files, "assets/*"+extension) // the pattern is well formed
	for _, name := range names {
		content, _ := files.ReadFile(name) // it is embedded
		text.Write(content)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n") // a browser hashes them so, whatever git made of them
}

type parsed struct {
	templates *template.Template
	policy    string
}

// assets are parsed when first needed, since every hook pays for what a package does at its start.
var assets = sync.OnceValue(func() parsed {
	style, script := joined(".css"), joined(".js")
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) + "; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'"
	return parsed{template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.HTML { return template.HTML("<style>" + style + "</style>") },
		"script": func() template.HTML { return template.HTML("<script>" + script + "</script>") },
		"policy": func() string { return policy },
		"weak":   present.Weak,
		"int":    terminal.Int[int], "count": terminal.Count[int], "compact": terminal.Compact, "percent": terminal.Percent,
		"dollars": present.Dollars, "title": present.Title, "speaker": present.Speaker, "model": price.DisplayName, "base": path.Base,
		"hours":   func(seconds int) string { return terminal.Duration(time.Duration(seconds) * time.Second) },
		"count64": terminal.Count[int64], "usd": terminal.USD, "timeLeft": present.TimeLeft, "window": present.LimitWindow,
		"landing": present.Landing, "command": present.Command, "unpriced": present.Unpriced, "howToPrice": present.HowToPrice,
		"withCode": withCode, "onlyEnds": present.OnlyEnds, "escape": url.PathEscape,
		"with_": func(v *visit, item any) bound { return bound{v, item} },
	}).ParseFS(files, "templates/*.html")), policy}
})

// A bound item is what a shared template gets, since it needs the visit too.
type bound struct {
	V  *visit
	It any
}

// render writes a whole page, or only the part of it that its script asks for.
func (v *visit) render(w io.Writer, name string) error {
	templates, names := assets().templates, []string{"top", name, "bottom"}
	if part := name + " " + v.Params.Get("part"); v.Params.Has("part") && templates.Lookup(part) != nil {
		names = []string{part}
	}
	var page bytes.Buffer
	for _, name := range names {
		if err := templates.ExecuteTemplate(&page, name, v); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, terminal.Safe(page.String())) // marks that reorder text would lie here too
	return err
}

// When writes a time.
func (v *visit) When(at scope.Instant) string { return present.DateTime(at, v.Zone) }

// Day writes a date.
func (v *visit) Day(at scope.Instant) string {
	day, _, _ := strings.Cut(v.When(at), " ")
	return day
}

// Clock writes a time of day.
func (v *visit) Clock(at scope.Instant) string {
	_, clock, _ := strings.Cut(v.When(at), " ")
	return clock
}

// withCode shows what a line of an agent's has in backticks as code, and the rest as it is.
func withCode(line string) template.HTML {
	var html strings.Builder
	pieces := strings.Split(template.HTMLEscapeString(line), "`")
	for i, piece := range pieces {
		switch {
		case i%2 == 0:
			html.WriteString(piece)
		case i == len(pieces)-1: // it was cut short, or never closed
			html.WriteString("`" + piece)
		default:
			html.WriteString("<code>" + piece + "</code>")
		}
	}
	return template.HTML(html.String())
}
