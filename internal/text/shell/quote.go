package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"lore/internal/text/visible"
)

func isPlainWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./", r)
	})
}

// Quote makes s one word of a POSIX shell command. Hidden characters are written
// as escapes, so the command is also safe to print.
//
// syntax.Quote does not serve: for POSIX it refuses hidden characters, and it spells other words
// differently, whereas setup must recognise the commands that earlier versions wrote.
func Quote(s string) string {
	if isPlainWord(s) {
		return s
	}
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '\'':
			quoted.WriteString(`'\''`)
		case unicode.IsControl(r): // $(…) would drop a newline
			quoted.WriteString(`'$'` + octal(r) + `''`)
		case visible.IsHidden(r): // real names have these, and dash does not know $'…'
			quoted.WriteString(`'"$(printf '` + octal(r) + `')"'`)
		default:
			quoted.WriteRune(r)
		}
	}
	return "'" + quoted.String() + "'"
}

func octal(r rune) string {
	var escapes strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&escapes, `\%03o`, b)
	}
	return escapes.String()
}

// QuoteForPowerShell doubles the curly quotes too, which PowerShell takes for straight ones.
// With a hidden character the word becomes an expression: ('a' + [char]0x202e + 'b').
func QuoteForPowerShell(s string) string {
	if isPlainWord(s) {
		return s
	}
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case strings.ContainsRune("'‘’‚‛", r):
			quoted.WriteRune(r)
			quoted.WriteRune(r)
		case visible.IsHidden(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&quoted, "' + [char]0x%04x + '", unit)
			}
		default:
			quoted.WriteRune(r)
		}
	}
	if strings.ContainsFunc(s, visible.IsHidden) {
		return "('" + quoted.String() + "')"
	}
	return "'" + quoted.String() + "'"
}
