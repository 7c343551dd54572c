package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unquote returns a word without its quotes. A variable is left as $NAME, and any other
// expansion as a lone $.
func unquote(word *syntax.Word) string { return joinParts(word.Parts, escapedBare) }

// The characters before which a backslash is dropped. Outside quotes Bash drops it before any,
// but before a letter or a dot it is far more often part of a Windows path.
const (
	escapedBare   = " \t\"'`\\$;&|<>()[]{}*?!#~"
	escapedQuoted = "\"`\\$"
)

func joinParts(parts []syntax.WordPart, escaped string) string {
	if len(parts) == 1 { // nearly every word, which then is not copied
		return textOf(parts[0], escaped)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(textOf(part, escaped))
	}
	return text.String()
}

func textOf(part syntax.WordPart, escaped string) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return unescape(part.Value, escaped)
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return joinParts(part.Parts, escapedQuoted)
	case *syntax.ParamExp:
		if part.Param != nil {
			return "$" + part.Param.Value
		}
	}
	return "$"
}

func unescape(literal, escaped string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && strings.IndexByte(escaped, literal[i+1]) >= 0 {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
