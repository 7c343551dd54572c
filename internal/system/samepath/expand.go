package samepath

import (
	"strings"
	"unicode"
)

// Expand reads a path as the user's shell would have: ~ is home, $NAME, ${NAME} and %NAME% are
// variables, and a backslash before a space or a bracket is dropped. lookup may decline a name,
// which then stays as it was typed.
func Expand(typed, home string, lookup func(name string) (value string, ok bool)) string {
	var path strings.Builder
	if home != "" && (typed == "~" || strings.HasPrefix(typed, "~/") || strings.HasPrefix(typed, `~\`)) {
		path.WriteString(home)
		typed = typed[1:]
	}
	hasEscapes := !isWindowsStyle(typed)
	for typed != "" {
		if name, rest := cutVariable(typed); name != "" {
			if value, ok := lookup(name); ok {
				path.WriteString(value)
				typed = rest
				continue
			}
		}
		if hasEscapes && len(typed) > 1 && typed[0] == '\\' && strings.IndexByte(` ()[]&'!#$,;`, typed[1]) >= 0 {
			typed = typed[1:]
		}
		path.WriteByte(typed[0])
		typed = typed[1:]
	}
	return path.String()
}

// isWindowsStyle reports whether backslashes in a path part its folders.
func isWindowsStyle(typed string) bool {
	return strings.HasPrefix(typed, `\\`) || strings.HasPrefix(typed, "%") || len(typed) > 2 && typed[1:3] == `:\`
}

// cutVariable returns the name of the variable that text starts with, if any.
func cutVariable(text string) (name, rest string) {
	for _, marks := range [][2]string{{"${", "}"}, {"%", "%"}, {"$env:", ""}, {"$", ""}} {
		after, starts := strings.CutPrefix(text, marks[0])
		if !starts {
			continue
		}
		rest := strings.TrimLeftFunc(after, func(r rune) bool {
			return r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		})
		name := after[:len(after)-len(rest)]
		if rest, ends := strings.CutPrefix(rest, marks[1]); ends {
			return name, rest
		}
	}
	return "", text
}
