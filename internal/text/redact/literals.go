package redact

import "strings"

// This file finds where a value ends.

// wrappers come before a string literal and leave its meaning as it is.
var wrappers = [...]string{"b", "r", "u", "N", "@", "[]byte(", "SecretStr(", "String::from(", "Buffer.from(", "Some(", "aws.String("}

func readValue(s string, at int) value {
	if hasAnyPrefix(s[at:], `"""`, "'''") {
		at += len(`""`) // the third opens it as any quote would
	}
	if v, ok := readQuoted(s, at); ok {
		return v
	}
	for _, wrapper := range &wrappers {
		if byteAt(s, at) == wrapper[0] && strings.HasPrefix(s[at:], wrapper) {
			if v, ok := readQuoted(s, at+len(wrapper)); ok {
				return v
			}
		}
	}
	return readBare(s, at)
}

// orDefault returns the default in ${NAME:-default}, which is the secret where the variable is not set.
func (v value) orDefault(s string) value {
	variable, fallback, hasDefault := strings.Cut(v.text, ":-")
	fallback, isClosed := strings.CutSuffix(fallback, "}")
	if !strings.HasPrefix(variable, "${") || !hasDefault || !isClosed {
		return v
	}
	start := v.start + len(variable) + len(":-")
	end := start + len(fallback)
	return value{span: span{start, end}, text: fallback, rest: s[end:]}
}

// readQuoted finds the inside of a one-line string literal, whose quotes may themselves
// be escaped, as in JSON within JSON.
func readQuoted(s string, at int) (v value, ok bool) {
	const deepestEscape, longest = 7, 8 << 10
	start := runEnd(s[:min(len(s), at+deepestEscape)], at, func(c byte) bool { return c == '\\' }) + 1
	if !isQuote(byteAt(s, start-1)) {
		return value{}, false
	}
	quote := s[at:start]
	for end := start; end < min(len(s), start+longest) && s[end] != '\n'; end++ {
		if s[end] == quote[0] && strings.HasPrefix(s[end:], quote) {
			return value{span: span{start, end}, text: s[start:end], rest: s[end:], isQuoted: true}, true
		}
		if s[end] == '\\' {
			end++
		}
	}
	// The text was cut short, or the quote closed a string, as in "password=" + p.
	v = readBare(s, start)
	if strings.HasPrefix(v.text, "+") && !looksRandom(v.text) {
		return value{}, true
	}
	return v, true
}

// readBare reads a word, less the punctuation that ends it. Punctuation within it stays, since
// a password may have any, unless another setting follows: a=1&b=2, a=1;b=2.
func readBare(s string, start int) value {
	end := shortRunEnd(s, start, isWordByte)
	for i := start; i < end; i++ {
		if !isAlnum(s[i]) && startsSomethingElse(s, i) {
			end = i
		}
	}
	if end-start < reach {
		end = start + len(trimClosers(s[start:end]))
	}
	return value{span: span{start, end}, text: s[start:end], rest: s[end:]}
}

func startsSomethingElse(s string, at int) bool {
	return isOneOf(s[at], "&;,") && startsSetting(s, at+1) || hasAnyPrefix(s[at:], "&&", "</")
}

// startsSetting reports whether a name and = are at a place. The name may be of two words, as "User Id" is.
func startsSetting(s string, at int) bool {
	const longestName = 30
	end := runEnd(s[:min(len(s), at+longestName)], at, func(c byte) bool { return isDottedByte(c) || c == ' ' })
	name := s[at:end]
	return byteAt(s, end) == '=' && len(name) >= 1 && isLetter(name[0]) && strings.Count(name, " ") <= 1 && !looksRandom(name)
}

// trimClosers drops the punctuation that ends a sentence, or closes what the word did not open.
func trimClosers(word string) string {
	for word != "" {
		last := word[len(word)-1]
		bracket := strings.IndexByte(")]}", last)
		closesOuter := bracket >= 0 && strings.IndexByte(word, "([{"[bracket]) < 0
		endsSentence := last == '.' && !strings.HasSuffix(word, "..")
		if !closesOuter && !endsSentence && !isOneOf(last, ",;:") {
			break
		}
		word = word[:len(word)-1]
	}
	return word
}

// readAssigned reads what follows name=.
func readAssigned(s string, n name) value {
	start := n.end + 1
	if strings.HasPrefix(s[start:], "base64:") { // Laravel's keys
		start += len("base64:")
	}
	v := readValue(s, start)
	if parameter, _, found := strings.Cut(v.text, "&"); found && !v.isQuoted && isOneOf(byteAt(s, n.start-1), "?&") {
		v.text = parameter
		v.end = v.start + len(parameter)
		v.rest = s[v.end:]
	}
	return v
}

// readElement reads the text of an XML element, or nothing if no closing tag follows it.
func readElement(s string, at int) value {
	const cdata = "<![CDATA["
	closing := "</"
	start := shortRunEnd(s, at, isSpace)
	if strings.HasPrefix(s[start:], cdata) {
		start += len(cdata)
		closing = "]]>"
	}
	const longest = 8 << 10
	end := runEnd(s[:min(len(s), start+longest)], start, func(c byte) bool { return c != closing[0] && c != '>' })
	if !strings.HasPrefix(s[end:], closing) {
		return value{}
	}
	text := strings.TrimSpace(s[start:end])
	return value{span: span{start, start + len(text)}, text: text, rest: s[start+len(text):], isQuoted: true}
}

// whole returns all of a value that was read only as far as [reach].
func (v value) whole(s string) span {
	if !v.isQuoted && len(v.text) == reach {
		return span{v.start, runEnd(s, v.end, isWordByte)}
	}
	return v.span
}

// endsLine reports whether nothing but a comment follows the value on its line.
func (v value) endsLine() bool {
	at := shortRunEnd(v.rest, 0, isBlank)
	return at == len(v.rest) || lineBreakAt(v.rest, at) > 0 || at > 0 && strings.HasPrefix(v.rest[at:], "# ") || len(v.text) == reach
}
