package redact

import (
	"strings"
	"unicode"
)

// This file knows what stands where a secret could, and is none.

// isStandIn reports whether a value only points to a secret, or shows where one would go.
func isStandIn(text string) bool { return isReference(text) || isPlaceholder(text) }

// isReference reports whether a value is a variable, a template's slot, a path or an address.
func isReference(text string) bool {
	if text == "" || hasAnyPrefix(text, Mask, "${", "$(", "{{", "#{", "%(", "<%", "--", "./", "../", "~/") {
		return true
	}
	if hasAnyPrefix(text, "/home/", "/Users/", "/tmp/", "/var/", "/etc/", "/run/", "/private/", "/opt/", "/mnt/", "arn:", "ENC[", "ENC(") {
		return true
	}
	if scheme := runEnd(text, 0, isLower); scheme > 0 && strings.HasPrefix(text[scheme:], "://") {
		return true // a password within it is for the rule on URLs
	}
	inner := text[1:]
	switch text[0] {
	case '$':
		return isShellVariable(inner)
	case '%':
		isVerb := len(text) <= 3 || len(text) < shortestToken && strings.Contains(inner, "%")
		return isVerb || strings.HasSuffix(inner, "%") && isCapitals(inner)
	case '{', '<', '[', '(':
		isClosed := isOneOf(text[len(text)-1], "}>])")
		return !looksRandom(text) && (isClosed || !hasDigit(text) || text[0] == '{') || isClosed && isCapitals(text)
	case '/':
		return !looksRandom(text) && all(text, func(c byte) bool { return isDottedByte(c) || c == '/' })
	}
	isDrive := len(text) > 2 && isLetter(text[0]) && hasAnyPrefix(inner, `:\`, ":/")
	return isDrive && !looksRandom(text)
}

// isShellVariable tells what follows the dollar in $DB_PASSWORD and $pass2 from a password that starts with one.
func isShellVariable(text string) bool {
	end := runEnd(text, 0, func(c byte) bool { return isAlnum(c) || c == '_' })
	variable := text[:end]
	if end < len(text) && !isOneOf(text[end], "-.:/[$)\\ ") {
		return false
	}
	if isCapitals(variable) {
		return len(variable) > 3 || !looksRandom(text) || end == len(text)
	}
	return !hasDigit(strings.TrimRight(variable, "0123456789")) && !looksRandom(text)
}

var placeholderWords = words("your yours here placeholder redacted changeme replace insert example dummy fake todo tbd masked hidden omitted")

// isPlaceholder reports whether a value was blanked out, or asks to be filled in.
func isPlaceholder(text string) bool {
	if strings.Trim(text, "*.xX•#_- ") == "" {
		return true
	}
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") {
		return len(text) < 2*shortestKey || !looksRandom(text) // or enough of it is left to matter
	}
	if looksRandom(text) {
		return false
	}
	for piece := range pieces(text) {
		if len(piece) >= 3 && strings.Trim(piece, "xX") == "" {
			return true
		}
	}
	isEnvironmentName := isCapitals(text) && strings.Contains(text, "_") && secretWords.hasPieceOf(text)
	asksToBeFilled := placeholderWords.hasPieceOf(text) || placeholderWords.has(squeeze(text))
	return isEnvironmentName || strings.Contains(text, "****") || asksToBeFilled && !hasDigit(text)
}

// squeeze makes the spellings of a name alike: DB_PASSWORD and db.password both give dbpassword.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

var (
	passwordWords = words("password passwd passphrase pass pwd pw")
	tokenWords    = words("token tok key bearer refresh credential credentials")
	secretWords   = words("password passwd passphrase pass pwd pw secret token tok key credential credentials creds")
)

// isNameAgain reports whether a value only repeats its name, or the word "password".
func isNameAgain(name, text string) bool {
	return passwordWords.has(text) || secretWords.hasPieceOf(text) && strings.HasSuffix(squeeze(name), squeeze(text))
}

// describesToken reports whether a value is words that say what it stands for, as test-key does.
// No service issues such a token.
func describesToken(text string) bool {
	if hasDigit(text) || looksRandom(text) {
		return false
	}
	return tokenWords.hasEndOf(text) || tokenWords.hasPieceOf(text) || plainWords.has(text)
}

// isCode reports whether an unquoted value is a call, an index or some other expression.
func (v value) isCode() bool {
	if v.isQuoted || v.text == "" {
		return false
	}
	if v.text[0] >= 0xe0 {
		return true // a comment in a script that has no blanks
	}
	expression := strings.TrimLeft(v.text, "&*!@:")
	end := runEnd(expression, 0, isDottedByte)
	head, tail := expression[:end], expression[end:]
	isBracketed := tail != "" && isOneOf(tail[0], "([<{}")
	if len(v.text) >= shortestToken && looksRandom(v.text) {
		// A random password may have brackets too, but hardly after a name.
		const shortestName = 7
		isName := secretWords.has(head) || len(head) >= shortestName && isWords(head)
		return isBracketed && isName
	}
	hasOperator := len(expression) < len(v.text)
	if hasOperator && tail == "" {
		return !hasDigit(head) || strings.Contains(head, ".") || isTechnicalTerm(head)
	}
	return isBracketed || hasAnyPrefix(tail, "::", "?.", ">")
}

// isNextSetting reports whether an unquoted value is itself name=value.
func (v value) isNextSetting() bool {
	name, rest, _ := strings.Cut(v.text, "=")
	isName := all(name, func(c byte) bool { return isLower(c) || c == '_' }) && isWords(name)
	return !v.isQuoted && isName && strings.Trim(rest, "=") != ""
}

// isConstant reports whether a value is a number in hex, a colour, escaped bytes or a regular expression.
func isConstant(text string) bool {
	const longestNumber = 16
	if number, ok := strings.CutPrefix(strings.TrimPrefix(text, "-"), "0x"); ok {
		return len(number) <= longestNumber && all(number, isHex)
	}
	if colour, ok := strings.CutPrefix(text, "#"); ok && len(colour) == 6 {
		return all(colour, isHex)
	}
	return hasAnyPrefix(text, `\x`, `\u`, `\U`) || strings.Contains(text, "(?:")
}

var settingsObjects = words("os process env settings config cfg conf self this secrets import var local data args opts options req request")

// readsSetting reports whether a value is a field of an object that holds settings.
func readsSetting(text string) bool {
	object, _, found := strings.Cut(text, ".")
	return found && settingsObjects.has(object)
}

// codeWords are common in the names of variables and types, and rare in passwords.
var codeWords = words("input value val data result raw arg args param hash hashed encoded decoded plain plaintext str string bytes field type ref env config new old")

// isVariableName reports whether an unquoted value, such as cfg.pass or newPassword, refers to a secret and is not one.
func isVariableName(v value) bool {
	if !all(v.text, isDottedByte) || isDigit(v.text[0]) {
		return false
	}
	stem := strings.TrimRight(v.text, "0123456789")
	last := lastPiece(stem)
	if hasDigit(v.text) { // pass2 may be a password, unless code goes on after it
		isInCode := isOneOf(byteAt(v.rest, 0), ",;)}") || strings.Contains(v.text, ".")
		return isInCode && len(v.text)-len(stem) <= 1 && (secretWords.has(last) || codeWords.has(last))
	}
	if strings.Contains(v.text, ".") {
		return true
	}
	if strings.Contains(v.text, "-") {
		return false
	}
	if isCompound := last != v.text; isCompound {
		return secretWords.has(last) || codeWords.hasPieceOf(v.text)
	}
	return codeWords.has(last) || passwordWords.has(last)
}

// isFileName reports whether a value ends as a file's name does, perhaps with a line number.
func isFileName(text string) bool {
	text = strings.TrimRight(text, "0123456789:")
	dot := strings.LastIndexByte(text, '.')
	return dot > 0 && extensions.has(text[dot+1:])
}

var extensions = words("json yaml yml toml txt md pem key crt pub p jpg jpeg png gif svg pdf csv log gz zip tar js ts tsx jsx go py rs rb java html css sh env jsonl")

var sentenceWords = words("is are must should cannot not the please enter required invalid least")

// isSentence tells a message about a password from a passphrase.
func isSentence(text string) bool {
	switch strings.Count(text, " ") {
	case 0:
		return false
	case 1:
		return passwordWords.hasPieceOf(text) && !hasDigit(text)
	}
	return secretWords.hasPieceOf(text) || isUpper(text[0]) && sentenceWords.hasPieceOf(text)
}

// plainWords are what follows such a name in prose, in type declarations and in settings that turn it off.
var plainWords = words(`true false null none undefined string bytes boolean bool number object text char varchar unknown
	required optional await from with without flag flags option options argument parameter value that this
	when which will would should must does only then into instead prompt works takes uses sets reads
	secretstr interactively directly here there again also missing empty invalid expired base64 sha256 utf-8 uint32 uint64 int32 int64
	file path name confirm disabled enabled unset inherit include same-origin authentication authorization`)
