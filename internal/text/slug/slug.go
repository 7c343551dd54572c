// Package slug owns the rules that turn a title into a file's name, which the vault and the
// tomes share. Files that exist depend on them, so they cannot change.
package slug

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Of returns the form by which a name is stored and compared: its words in lower case, joined by
// hyphens. Words may be in any script, or emoji, and C++ and C# become c-plus-plus and c-sharp.
// The result may be empty.
func Of(name string) string {
	lower := strings.ToLower(norm.NFKC.String(name))
	spaced := strings.Map(keepInWord, spellSigns(lower))
	return norm.NFC.String(strings.Join(strings.Fields(spaced), "-"))
}

// ASCII is the rule of the vault plugin and the tomes tool: it lower-cases text and turns each run
// of anything but a-z and 0-9 into one hyphen. Many names share one result, which may be empty.
func ASCII(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isASCIIWordPart(r) }), "-")
}

func isASCIIWordPart(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// keepInWord makes a space of what only separates words.
func keepInWord(r rune) rune {
	switch {
	case isASCIIWordPart(r):
		return r
	case r <= unicode.MaxASCII:
		return ' '
	case unicode.Is(unicode.Variation_Selector, r): // keyboards differ in adding one to an emoji
		return -1
	case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So, unicode.Sc):
		return r
	}
	return ' '
}

// spellSigns makes words of the + and # that end a word. One that only joins two, as in ctrl+c
// and issue#12, is punctuation.
func spellSigns(text string) string {
	const signs = "+#"
	var spelt strings.Builder
	for {
		start := strings.IndexAny(text, signs)
		if start < 0 {
			return spelt.String() + text
		}
		before, after := text[:start], strings.TrimLeft(text[start:], signs)
		run := text[start : len(text)-len(after)]
		endsWord := before != "" && ASCII(before[start-1:]) != ""
		joinsWords := len(run) == 1 && after != "" && ASCII(after[:1]) != ""
		if endsWord && !joinsWords {
			run = strings.NewReplacer("+", " plus ", "#", " sharp ").Replace(run)
		}
		spelt.WriteString(before + run)
		text = after
	}
}
