package redact

import "strings"

// A binding is how a name is given its value. The looser it is, the more the value must look like a secret.
type binding int

const (
	unbound  binding = iota
	adjacent         // name value: only blanks between, as in a sentence
	loose            // name is value, f("name", "value"), setName("value"), a table's next cell
	spaced           // name: value, name = value: configuration, or code
	tight            // NAME=value, --name value, <name>value</name>: the value is no variable
)

// A value is what follows a name.
type value struct {
	span
	text     string // no more than [reach] bytes, unless it is quoted
	rest     string // all that follows it
	isQuoted bool
}

// valueOf finds the value that a name is given.
func valueOf(s string, n name) (binding, value) {
	closed := afterName(s, n.end)
	next := shortRunEnd(s, closed, isBlank)
	if start, ok := pairedValue(s, n); ok {
		if s[start-1] == '>' {
			return tight, readElement(s, start)
		}
		v := rotatedValue(s, readValue(s, start))
		isYAML := closed == n.end && v.endsLine() // in code the name would be quoted, and the value might be a variable
		if isYAML && n.isVariable(s) {
			return tight, v
		}
		return spaced, v
	}
	rest := s[next:]
	isNameQuoted := closed > n.end && isQuote(s[closed-1])
	switch c := byteAt(s, next); {
	case hasAnyPrefix(rest, "==", "::"):
		return unbound, value{}
	case c == '=' && next == n.end && !strings.HasPrefix(rest, "=>"):
		return tight, readAssigned(s, n)
	case strings.HasPrefix(rest, ":-") && byteAt(s, n.start-1) == '{': // ${NAME:-value}
		return tight, readValue(s, next+2)
	case hasAnyPrefix(rest, ":=", "=>", "?="):
		return afterOperator(s, next+2)
	case c == '=', c == ':':
		return afterOperator(s, next+1)
	case c == '>' && next == closed:
		return tight, readElement(s, next+1)
	case hasAnyPrefix(rest, "||", "??"), c == ',' && isNameQuoted, c == '(' && next == n.end:
		return literalArgument(s, n, shortRunEnd(s, next, func(c byte) bool { return isOneOf(c, "|?,( ") }))
	case c == ',':
		return nextCell(s, next+1)
	case c == '|' && byteAt(s, runStart(s, n.start, func(c byte) bool { return c != '|' && c != '\n' })-1) == '|':
		return loose, readValue(s, shortRunEnd(s, next+1, isBlank))
	case next == closed:
		return unbound, value{}
	}
	return afterBlank(s, n, next)
}

// afterName skips what closes a name: its quotes, which may be escaped, brackets and markdown's emphasis.
func afterName(s string, at int) int {
	if strings.HasPrefix(s[at:], "[]") {
		return at + len("[]")
	}
	return shortRunEnd(s, at, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
}

// afterOperator finds the value after = or a colon, past a type, markdown's emphasis or a line break.
func afterOperator(s string, at int) (binding, value) {
	if strings.HasPrefix(s[at:], "** ") {
		at += len("**")
	}
	at = shortRunEnd(s, at, isBlank)
	if start, ok := afterType(s, at); ok {
		return spaced, readValue(s, start)
	}
	// YAML's | and >- put the value on the next line, and so may a formatter.
	lineEnd := shortRunEnd(s, at, func(c byte) bool { return c == '|' || c == '>' || c == '-' })
	if length := lineBreakAt(s, lineEnd); length > 0 {
		v := readValue(s, afterMargin(s, lineEnd+length))
		switch {
		case strings.ContainsAny(strings.TrimRight(v.text, "="), ":=") || !v.isQuoted && !v.endsLine():
			return unbound, value{} // that line is about something else
		case lineEnd > at:
			return spaced, v
		}
		return adjacent, v
	}
	if strings.HasPrefix(s[at:], "base64:") { // Laravel's keys
		at += len("base64:")
	}
	return spaced, readValue(s, at)
}

// afterType skips a string's type and the = after it, as in key: &str = "value".
func afterType(s string, at int) (start int, ok bool) {
	const longestType = 24
	end := runEnd(s[:min(len(s), at+longestType)], at, func(c byte) bool { return isLetter(c) || isOneOf(c, "&'[]<>?| ") })
	if !strings.HasPrefix(s[end:], "= ") || !stringTypes.hasPieceOf(s[at:end]) {
		return 0, false
	}
	return end + len("= "), true
}

var stringTypes = words("string str bytes byte")

// afterMargin skips a line's indent, and the line number or diff sign that a tool put before it.
func afterMargin(s string, at int) int {
	at = shortRunEnd(s, afterFileAndLine(s, at), isBlank)
	numberEnd := shortRunEnd(s, at, isDigit)
	switch {
	case numberEnd > at && strings.HasPrefix(s[numberEnd:], "→"):
		at = numberEnd + len("→")
	case numberEnd > at && isOneOf(byteAt(s, numberEnd), "\t :-|"):
		at = numberEnd + 1
	}
	if isOneOf(byteAt(s, at), "+-") && isBlank(byteAt(s, at+1)) {
		at++
	}
	return shortRunEnd(s, at, isBlank)
}

// nextCell finds the value after a comma, as in CSV. Far more often that is the next of a list of names.
func nextCell(s string, at int) (binding, value) {
	v := readValue(s, shortRunEnd(s, at, isBlank))
	if !v.isKey(shortestKey) {
		return unbound, value{}
	}
	return adjacent, v
}

// afterFileAndLine skips what grep puts before a line: app.yaml-12- or app.yaml:12:.
func afterFileAndLine(s string, at int) int {
	end := shortRunEnd(s, at, isWordByte)
	if end > at && isOneOf(s[end-1], "-:") && isFileName(strings.TrimRight(s[at:end], "0123456789-:")) {
		return end
	}
	return at
}

// literalArgument finds a string that is passed along with a name, or stands in for it.
func literalArgument(s string, n name, at int) (binding, value) {
	v, isQuoted := readQuoted(s, at)
	if !isQuoted {
		return unbound, value{}
	}
	if strings.HasPrefix(n.in(s), "--") { // a command as a list of words
		return loose, v
	}
	// In ("DB_PASSWORD", "value") the two are a pair. In a longer list they may both be names.
	isPadding := func(c byte) bool { return isQuote(c) || c == '\\' || c == ' ' }
	isOpened := byteAt(s, runStart(s, n.start, isPadding)-1) == '('
	isPair := isOpened && byteAt(s, shortRunEnd(s, v.end, isPadding)) == ')'
	isInList := !isPair && strings.Contains(s[n.end:at], ",")
	switch {
	case isInList && !looksRandom(v.text):
		return unbound, value{}
	case isPair && n.is(s, "password") && n.isVariable(s) && !isCapitals(v.text):
		return spaced, v
	}
	return loose, v
}

var (
	linkingWords = words("is was to by or value")
	directives   = words("env setenv setx #define")
	// These come before "set NAME VALUE", as in aws configure set.
	settingCommands = words("configure config user-secrets")
	valueFlags      = words("--value --body -b --secret-string")
)

// afterBlank finds the value where only blanks follow the name.
func afterBlank(s string, n name, at int) (binding, value) {
	if start, ok := afterType(s, at); ok {
		return spaced, readValue(s, start)
	}
	v := readValue(s, at)
	switch {
	case !v.isQuoted && (linkingWords.has(v.text) || valueFlags.has(v.text)):
		return loose, readValue(s, shortRunEnd(s, v.end, func(c byte) bool { return isBlank(c) || c == ':' }))
	case strings.HasPrefix(n.in(s), "--"):
		return tight, v
	case n.is(s, "password") && (hasPrefixFold(s[at:], "for ") || strings.HasPrefix(s[at:], "generated for ")):
		return afterOwner(s, at)
	}
	previous := wordBefore(s, n.start)
	isSQL := v.isQuoted && n.is(s, "password") && (n.in(s) == "PASSWORD" || strings.HasPrefix(v.rest, "';"))
	isDirective := directives.has(previous.in(s)) && previous.in(s) != "env" || configWords.has(n.in(s))
	switch {
	case isSQL, isDirective:
		return spaced, v
	case previous.in(s) == "set" && settingCommands.has(wordBefore(s, previous.start).in(s)):
		return tight, v
	case n.in(s) == "password" && isNetrc(s, previous):
		return tight, v
	}
	return adjacent, v
}

// afterOwner finds the value in "password for OWNER: value".
func afterOwner(s string, at int) (binding, value) {
	const longest = 80
	operator := runEnd(s[:min(len(s), at+longest)], at, func(c byte) bool { return c != ':' && c != '=' && c != '\n' })
	if !hasAnyPrefix(s[operator:], ": ", "= ") {
		return unbound, value{}
	}
	return adjacent, readValue(s, operator+len(": "))
}

// configWords start a line of a server's configuration that has no operator.
var configWords = words("requirepass masterauth rootpw bindpw auth_pass")

// isNetrc reports whether user is the last word of "machine HOST login USER".
func isNetrc(s string, user span) bool {
	login := wordBefore(s, user.start)
	if login.in(s) != "login" {
		return false
	}
	host := wordBefore(s, login.start)
	return host.in(s) == "default" || strings.HasSuffix(wordBefore(s, host.start).in(s), "machine")
}

// rotatedValue returns the value that a diff puts in the place of one which is masked or no secret,
// since the name is given only once for both. Otherwise it returns that one.
func rotatedValue(s string, old value) value {
	lineEnd := shortRunEnd(s, old.end, func(c byte) bool { return c != '\n' })
	if !isStandIn(old.text) || !strings.HasPrefix(s[lineEnd:], "\n+") {
		return old
	}
	isPadding := func(c byte) bool { return isBlank(c) || isQuote(c) }
	field := shortRunEnd(s, lineEnd+len("\n+"), isPadding)
	fieldEnd := shortRunEnd(s, field, isLetter)
	operator := shortRunEnd(s, fieldEnd, isPadding)
	if !valueFields.has(s[field:fieldEnd]) || !isOneOf(byteAt(s, operator), ":=") {
		return old
	}
	return readValue(s, shortRunEnd(s, operator+1, isBlank))
}

var valueFields = words("value default")

// pairedValue finds the value where the name is itself the value of a field, and the
// next field holds the secret: {"name": "DB_PASSWORD", "value": "…"}, in any syntax.
func pairedValue(s string, n name) (start int, ok bool) {
	at := n.end
	if isOneOf(byteAt(s, at), ":=.(") {
		return 0, false
	}
	if strings.HasPrefix(s[at:], "</") { // XML: past the closing tag
		at = shortRunEnd(s, at+len("</"), isLetter)
	}
	gap := at
	const widestGap = 160
	for at < len(s) && at-gap < widestGap && !isLetter(s[at]) {
		switch lineBreak := lineBreakAt(s, at); {
		case lineBreak > 0:
			at = afterMargin(s, at+lineBreak)
		case s[at] == '#': // a comment
			at = shortRunEnd(s, at, func(c byte) bool { return c != '\n' })
		case isQuote(s[at]), isOneOf(s[at], " \t,;{<>\\"):
			at++
		default:
			return 0, false
		}
	}
	fieldEnd := shortRunEnd(s, at, isLetter)
	field := s[at:fieldEnd]
	if byteAt(s, at-1) == '<' && byteAt(s, fieldEnd) == '>' {
		return fieldEnd + 1, field == "string" || valueFields.has(field)
	}
	if !valueFields.hasEndOf(field) || n.isLoneWord() && !n.isVariable(s) && all(s[gap:at], isBlank) {
		return 0, false
	}
	operator := shortRunEnd(s, fieldEnd, func(c byte) bool { return isQuote(c) || c == '\\' || isBlank(c) })
	if !isOneOf(byteAt(s, operator), ":=") {
		return 0, false
	}
	return shortRunEnd(s, operator+1, func(c byte) bool { return isBlank(c) || c == '>' }), true
}
