package redact

import "strings"

// reach is the most that a rule reads of a word before it decides whether to mask it.
const reach = 200

// runEnd returns where the run of bytes that satisfy in, starting at from, ends.
func runEnd(s string, from int, in func(byte) bool) int {
	for from < len(s) && in(s[from]) {
		from++
	}
	return from
}

// shortRunEnd is [runEnd] within [reach].
func shortRunEnd(s string, from int, in func(byte) bool) int {
	return runEnd(s[:min(len(s), from+reach)], from, in)
}

// runStart returns where the run of bytes that satisfy in, ending at end, starts, within [reach].
func runStart(s string, end int, in func(byte) bool) int {
	limit := max(0, end-reach)
	for end > limit && in(s[end-1]) {
		end--
	}
	return end
}

// byteAt returns 0 for a place outside s.
func byteAt(s string, at int) byte {
	if at < 0 || at >= len(s) {
		return 0
	}
	return s[at]
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isLower(c byte) bool      { return c-'a' < 26 }
func isUpper(c byte) bool      { return c-'A' < 26 }
func isLetter(c byte) bool     { return isLower(c | 0x20) }
func isDigit(c byte) bool      { return c-'0' <= 9 }
func isAlnum(c byte) bool      { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool        { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBlank(c byte) bool      { return c == ' ' || c == '\t' }
func isSpace(c byte) bool      { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool      { return c == '"' || c == '\'' || c == '`' }
func isTokenByte(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isDottedByte(c byte) bool { return isTokenByte(c) || c == '.' }
func isBase64(c byte) bool     { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// isWordByte reports whether c can be part of an unquoted shell word.
func isWordByte(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }

func all(s string, in func(byte) bool) bool { return runEnd(s, 0, in) == len(s) }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func hasLetter(s string) bool { return !all(s, func(c byte) bool { return !isLetter(c) }) }

// isCapitals reports whether s has no lower-case letter.
func isCapitals(s string) bool { return all(s, func(c byte) bool { return !isLower(c) }) }

// hasPrefixFold ignores the case of s. The prefix is in lower case.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		c := s[i]
		if isUpper(c) {
			c |= 0x20
		}
		if c != prefix[i] {
			return false
		}
	}
	return true
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// A wordList is words in lower case.
type wordList []string

func words(list string) wordList { return strings.Fields(list) }

// has reports whether word, in any case, is in the list.
func (l wordList) has(word string) bool {
	for _, listed := range l {
		if len(listed) == len(word) && hasPrefixFold(word, listed) {
			return true
		}
	}
	return false
}

// hasEndOf reports whether text, in any case, ends with a word of the list.
func (l wordList) hasEndOf(text string) bool {
	for _, listed := range l {
		if len(listed) <= len(text) && hasPrefixFold(text[len(text)-len(listed):], listed) {
			return true
		}
	}
	return false
}

// hasPieceOf reports whether one of the [pieces] of text is in the list.
func (l wordList) hasPieceOf(text string) bool {
	for piece := range pieces(text) {
		if l.has(piece) {
			return true
		}
	}
	return false
}

// wordBefore returns the word that blanks or line ends part from a place.
func wordBefore(s string, at int) span {
	end := runStart(s, at, isSpace)
	return span{runStart(s, end, isWordByte), end}
}

// startsWord also accepts a place just after a written escape such as \n or %20.
func startsWord(s string, at int) bool {
	return !isAlnum(byteAt(s, at-1)) || byteAt(s, at-2) == '\\' || byteAt(s, at-3) == '%'
}

// lineBreakAt returns the length of the line break at a place, which may be written as an escape, or 0.
func lineBreakAt(s string, at int) int {
	if c := byteAt(s, at); c != '\n' && c != '\r' && c != '\\' {
		return 0
	}
	for _, lineBreak := range [...]string{"\n", "\r\n", `\n`, `\r\n`, `\\n`} {
		if strings.HasPrefix(s[at:], lineBreak) {
			return len(lineBreak)
		}
	}
	return 0
}
