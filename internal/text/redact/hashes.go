package redact

import "strings"

// Many keys are written in hex, just as commits, digests and UUIDs are. Only the words around one tell which it is.

// isHash reports whether value is written as a commit, a common digest or a UUID is.
func isHash(value string) bool {
	if len(value) == 36 && strings.Count(value, "-") == 4 {
		value = strings.ReplaceAll(value, "-", "")
	}
	switch len(value) {
	case 32, 40, 64, 128:
		return all(value, isHex)
	}
	return len(value) <= len("3f786850e387") && all(value, isHex) // a commit, cut short
}

var (
	// These words before "token" or "key" hand one over.
	introducers = words("with use using my our this new old following")
	gitWords    = words("revert reverts reverted commit commits cherry pick picked bisect rebase merge merged sha hash digest checksum")
)

// isCitedHash reports whether a value that [isHash] is one that a sentence cites, as in "revert auth 3f78…".
func isCitedHash(s string, n name, how binding, v value) bool {
	isUUID := strings.Contains(v.text, "-")
	if n.kind == vague && isUUID && !n.isVariable(s) {
		return true
	}
	gap := s[n.end:v.start]
	sentenceGoesOn := isBlank(byteAt(v.rest, 0)) && isLetter(byteAt(v.rest, 1))
	isProse := sentenceGoesOn && n.isLoneWord()
	isSetting := how == tight || how == spaced && !isProse || strings.ContainsAny(gap, "\n\"'")
	if isSetting {
		return false
	}
	const nearby = 40
	before := s[max(0, n.start-nearby):n.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	switch {
	case gitWords.hasPieceOf(before):
		return true
	case n.isVariable(s), strings.Contains(n.in(s), "_"), strings.HasSuffix(before, "."):
		return false // the name of a setting, as github.token is
	case n.is(s, "auth"), n.endingIn(s) == unknown:
		return true
	case n.isPassword(s), !n.isLoneWord() && n.kind != vague:
		return false
	case how != adjacent:
		return how == spaced && n.kind == vague
	}
	qualifier := n.qualifier(s)
	if introducers.has(qualifier) || issuedKeys.has(qualifier) || chosenKeys.has(qualifier) {
		return false
	}
	isTableRow := strings.TrimSpace(before) == "" && v.endsLine()
	isKeyLength := len(v.text) == 32
	return !isTableRow && (n.kind == vague || !isKeyLength)
}

// isLabelledHash reports whether a value is a digest with labels on it, as a cache's key is: deps-linux-9f86d0….
func isLabelledHash(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/:", r) })
	for _, part := range parts {
		if len(part) >= shortestKey && all(part, isHex) {
			return len(parts) >= 3 || strings.Contains(text, ":")
		}
	}
	return hasAnyPrefix(text, "SHA256:", "sha256-", "sha384-", "sha512-")
}
