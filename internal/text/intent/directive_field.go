package intent

import (
	"strings"
	"unicode"
)

// A request may come with a field to fill in: "file a ticket for the crash (Team: Mobile)". The
// field is then what says how, however much else the request names.

// markFields marks the terms of a clause that are a field's name and its value.
func markFields(terms []Term, clause string) {
	parts := strings.Fields(clause)
	for i := 1; i < len(parts); i++ {
		name, value := fieldOpening(parts[i:])
		if name == "" || !isSetApart(parts[i], parts[i-1]) {
			continue
		}
		for at := 1; at < len(terms); at++ {
			if terms[at-1].Word == name && terms[at].Word == value {
				terms[at-1].IsField, terms[at].IsField = true, true
			}
		}
	}
}

// fieldOpening returns the field that some words open with, in lower case. The name is "" if there is none.
func fieldOpening(parts []string) (name, value string) {
	name, value, hasColon := strings.Cut(strings.TrimPrefix(parts[0], "("), ":")
	if value == "" && len(parts) > 1 {
		value = parts[1]
	}
	value = strings.TrimRight(value, ",.)")
	if !hasColon || !isOneWord(name) || !isOneWord(value) {
		return "", ""
	}
	return strings.ToLower(name), strings.ToLower(value)
}

func isOneWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isSetApart tells a field's name from a word of a pasted error, as in "open config: permission denied".
func isSetApart(name, previous string) bool {
	return name[0] == '(' || unicode.IsUpper(rune(name[0])) || strings.HasSuffix(previous, ",") || isIn(" - in under with ", previous)
}
