package markup

import (
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Code is coloured by what most languages share: comments, strings, numbers and the commonest
// keywords. A library that knows each language would add megabytes, and milliseconds to every hook.

var keywords = "as|async|await|break|case|catch|class|const|continue|def|default|defer|do|done|elif|else|enum|except|export|extends|false|False|fi|finally|fn|" +
	"for|from|func|function|if|impl|import|in|interface|let|match|mut|new|nil|None|null|package|private|pub|public|raise|range|return|self|static|struct|" +
	"switch|then|this|throw|true|True|try|type|use|var|void|while|with|yield"

func syntax(comment string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(` + comment + `)|("(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*')|\b(\d[\w.]*|` + keywords + `)\b`)
	})
}

var slashComments, hashComments, dashComments = syntax(`(?:^|\s)//.*|/\*(?s:.*?)\*/`), syntax(`(?:^|\s)#.*`), syntax(`--\s.*`)

func syntaxOf(language string) *regexp.Regexp {
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), strings.ToLower(language)) }
	switch {
	case isOneOf("go js javascript jsx ts typescript tsx c cpp c++ h java kotlin swift rust rs cs csharp php json jsonc css scss dart scala zig"):
		return slashComments()
	case isOneOf("sh bash zsh shell python py ruby rb yaml yml toml perl make makefile dockerfile ini r elixir hcl"):
		return hashComments()
	case isOneOf("sql lua haskell"):
		return dashComments()
	}
	return nil
}

// Code renders a block of a language, which may be "" or diff.
func Code(code, language string) template.HTML {
	const longestColoured = 20 << 10
	code = strings.TrimRight(code, " \r\n")
	var out strings.Builder
	out.WriteString(`<pre tabindex="0"><code>`)
	span := func(class, text string) { out.WriteString(`<span class="` + class + `">` + escape(text) + "</span>") }
	switch pattern := syntaxOf(language); {
	case language == "diff":
		for line := range strings.Lines(code) {
			span("line "+map[byte]string{'+': "added", '-': "removed", '@': "hunk"}[line[0]], line)
		}
	case pattern != nil && len(code) <= longestColoured:
		end := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(code, -1) {
			if isWord := at[6] >= 0; isWord && isInPath(code, at[0], at[1]) {
				continue
			}
			out.WriteString(escape(code[end:at[0]]))
			class := "keyword"
			if at[2] >= 0 {
				class = "comment"
			} else if at[4] >= 0 || code[at[0]] <= '9' {
				class = "literal"
			}
			span(class, code[at[0]:at[1]])
			end = at[1]
		}
		out.WriteString(escape(code[end:]))
	default:
		out.WriteString(escape(code))
	}
	return template.HTML(out.String() + "</code></pre>\n")
}

// isInPath reports whether a word is part of a path, as var is of /var/home. It is no keyword
// there, and a path must stay one text for a shared page to find and mask it.
func isInPath(code string, start, end int) bool {
	before := code[strings.LastIndexAny(code[:start], " \t\n(,=")+1 : start]
	return strings.ContainsAny(before, `/\%-`) || strings.IndexAny(code[end:min(len(code), end+1)], `/\`) == 0
}
