// Package visible owns which characters can act on a screen, or hide on it, and how they are shown instead.
package visible

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsHidden reports whether a character is a control, reorders text, or takes no room.
func IsHidden(r rune) bool {
	switch {
	case r < '\u00ad':
		return unicode.IsControl(r)
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r): // Arabic's number signs are drawn
		return false
	}
	return isModifier(r) || unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
}

// isModifier reports whether a character only changes how the one before it is drawn. Emoji,
// Persian and the scripts of India are spelled with these.
func isModifier(r rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d'
	const firstVariant, lastVariant = '\U000e0100', '\U000e01ef'
	return r == nonJoiner || r == joiner || firstVariant <= r && r <= lastVariant
}

// Text writes each hidden character as an escape, such as \u202e or ␛. Tabs and newlines stay, and
// so does a modifier that has something to modify.
func Text(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var shown strings.Builder
	copied, canBeModified := 0, false
	for at, r := range text {
		isHidden := IsHidden(r)
		stays := !isHidden || r == '\n' || r == '\t' || canBeModified && isModifier(r)
		canBeModified = !isHidden && r > unicode.MaxASCII
		if stays {
			continue
		}
		shown.WriteString(text[copied:at])
		shown.WriteString(escape(r))
		copied = at + utf8.RuneLen(r)
	}
	if copied == 0 {
		return text
	}
	return shown.String() + text[copied:]
}

func escape(r rune) string {
	switch {
	case r < ' ':
		return string('␀' + r) // Unicode has a picture for each of these, one column wide
	case r > 0xffff:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}
