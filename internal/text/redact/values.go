package redact

import "strings"

// The least length of a value that only its randomness gives away: after a telling name, and after a vague one.
const shortestToken, shortestKey = 10, 16

// isSecret judges the value that a name was given.
func isSecret(s string, n name, how binding, v value) bool {
	// Most of what follows such a name is the next word of a sentence.
	if how <= loose && (len(v.text) < 6 || all(v.text, isLower) && len(v.text) <= shortestKey) {
		return false
	}
	if n.kind == vague && len(v.text) < shortestKey {
		return false
	}
	if v.isCode() || isStandIn(v.text) || isConstant(v.text) || how != tight && v.isNextSetting() {
		return false
	}
	if isHash(v.text) && isCitedHash(s, n, how, v) {
		return false
	}
	switch {
	case n.kind == vague:
		isPlain := all(v.text, func(c byte) bool { return isCredentialByte(c) || isOneOf(c, "!#%") })
		return v.isKey(shortestKey) && !isLabelledHash(v.text) && (isPlain || how >= spaced && !n.is(s, "_pat"))
	case how == adjacent && n.isLoneWord() && !n.isPassword(s):
		return v.isKey(shortestKey)
	case v.isKey(shortestToken):
		return true
	case n.endingIn(s) == unknown:
		return how >= spaced && n.kind == chosen && n.isVariable(s) && isMixed(v.text)
	case how <= loose:
		return isLooselyGiven(s, n, how, v)
	case isNameAgain(n.in(s), v.text), plainWords.has(strings.TrimRight(v.text, ":?!")):
		return false
	case n.kind == issued:
		return isWordyToken(s, n, how, v)
	}
	return isWordyPassword(s, n, how, v)
}

// isKey reports whether the value is long, random, and no file's name.
func (v value) isKey(shortest int) bool {
	return len(v.text) >= shortest && looksRandom(v.text) && !isFileName(v.text) && !isReference(v.text) && !v.isCode()
}

// isLooselyGiven judges a value that does not look random, and that no operator ties to its name.
func isLooselyGiven(s string, n name, how binding, v value) bool {
	if n.isPassword(s) {
		isPIN := all(v.text, isDigit) && (how == loose || v.isQuoted)
		return isPIN || isMixed(v.text)
	}
	isTellingName := n.isVariable(s) || n.kind == chosen && (how == loose || !n.isLoneWord()) || issuedKeys.has(n.qualifier(s))
	return isMixed(v.text) && (isTellingName || how == loose && len(v.text) >= shortestKey)
}

// isKeywordArgument reports whether name=value is within a call's brackets, where a bare value is a variable.
func isKeywordArgument(s string, n name, v value) bool {
	bracket := runStart(s, n.start, func(c byte) bool { return c != '(' && c != ')' }) - 1
	return byteAt(s, bracket) == '(' && isOneOf(byteAt(v.rest, 0), ",)")
}

// isWordyPassword judges a value that does not look random, and is directly given to a password's name.
func isWordyPassword(s string, n name, how binding, v value) bool {
	switch {
	case v.isQuoted:
		// In input("Password: ") the quote closes a string, and does not open one.
		isBetweenStrings := isOneOf(v.text[0], " ,)+;")
		return !isBetweenStrings && !isSentence(v.text) && (len(v.text) >= 4 || hasDigit(v.text))
	case len(v.text) < 4, readsSetting(v.text):
		return false
	case how == tight && n.isVariable(s):
		return true
	case isVariableName(v):
		return false
	case hasDigit(v.text), strings.ContainsAny(strings.TrimRight(v.text, "!"), symbols):
		return true
	case how == tight:
		return !isKeywordArgument(s, n, v)
	}
	return v.endsLine() && !strings.Contains(s[n.end:v.start], ":=")
}

// isWordyToken is [isWordyPassword] for a token or a key. Code says token = next far more often
// than anyone makes up a token of words.
func isWordyToken(s string, n name, how binding, v value) bool {
	const shortest, shortestNumber, shortestWords = 8, 12, 20
	switch {
	case strings.Contains(v.text, " "), describesToken(v.text), !v.isQuoted && (readsSetting(v.text) || isVariableName(v)):
		return false
	case !hasLetter(v.text):
		return len(v.text) >= shortestNumber || v.isQuoted && len(v.text) >= shortest
	case passwordWords.has(n.in(s)): // pass alone is mostly a verb
		return isMixed(v.text) && len(v.text) >= shortest
	case isMixed(v.text):
		return true
	case v.isQuoted && n.isLoneWord() && !n.isVariable(s):
		return len(v.text) >= shortestKey // a parser's token and fetch's credentials are words
	case v.isQuoted, how == tight && !isKeywordArgument(s, n, v):
		return len(v.text) >= shortest
	}
	return v.endsLine() && len(v.text) >= shortestWords
}

// isGivenPassword judges what stands in a place that only a password can take, as in a URL.
func isGivenPassword(text string) bool {
	return !isStandIn(text) && !isNameAgain("", text)
}

const symbols = "!@#$%^*+"

// technicalTerms have a digit, and are often said of passwords and tokens.
var technicalTerms = words("sha base utf uint int float argon pbkdf md aes rsa oauth hs rs es ed x k ipv http v h rfc")

func isTechnicalTerm(text string) bool {
	letters := runEnd(text, 0, isLetter)
	return technicalTerms.has(text[:letters]) && (isDigit(byteAt(text, letters)) || byteAt(text, letters) == '-')
}

// isMixed reports whether a value has letters and digits or symbols, as a password that a person chose does.
func isMixed(text string) bool {
	const shortest = 6
	if len(text) < shortest || strings.Contains(text, " ") || !hasLetter(text) || isFileName(text) {
		return false
	}
	if looksRandom(text) && len(text) >= shortestToken {
		return true
	}
	if isTechnicalTerm(text) || byteAt(text, runEnd(text, 0, isDigit)) == '-' {
		return false // sha256-hashed, 12-character
	}
	return hasDigit(text) || strings.ContainsAny(strings.Trim(text, "*!"), symbols)
}
