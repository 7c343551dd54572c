// Package redact replaces secrets in text with a fixed mask.
//
// Every rule starts from a literal marker ("ghp_", "://", "password"). One pass looks
// each three bytes up in a table of the markers' beginnings, and only a hit runs a
// rule; a combined regular expression is about a hundred times slower. The rules are
// in tokens.go (secrets known by their shape) and assignments.go (known by their name).
package redact

import "strings"

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// A rule is given the position of its marker and returns the secret's span, if any.
type rule struct {
	marker   string
	anyCase  bool
	findSpan func(s string, at int) (start, end int)
}

type ruleSet struct {
	slot  [1 << 15]uint8 // by trigram; 0 for none
	rules [][]rule       // by slot
}

var allRules = newRuleSet(append(tokenRules(), assignmentRules()...))

// roll keeps the low five bits of the last three bytes, which also folds ASCII case.
func roll(trigram uint, c byte) uint { return (trigram<<5 | uint(c&31)) & (1<<15 - 1) }

func newRuleSet(rules []rule) *ruleSet {
	set := &ruleSet{rules: make([][]rule, 1)}
	for _, r := range rules {
		trigram := roll(roll(roll(0, r.marker[0]), r.marker[1]), r.marker[2])
		if set.slot[trigram] == 0 {
			set.slot[trigram] = uint8(len(set.rules))
			set.rules = append(set.rules, nil)
		}
		set.rules[set.slot[trigram]] = append(set.rules[set.slot[trigram]], r)
	}
	return set
}

// Text returns s with each secret replaced by [Mask]. Redacting twice changes nothing.
func Text(s string) string {
	var out strings.Builder
	copied := 0
	for at := allRules.nextMarker(s, 0); at >= 0; at = allRules.nextMarker(s, max(at+1, copied)) {
		if start, end := allRules.secretAt(s, at); end > start {
			out.WriteString(s[copied:start])
			out.WriteString(Mask)
			copied = end
		}
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

func (set *ruleSet) nextMarker(s string, from int) int {
	if from+2 >= len(s) {
		return -1
	}
	slots, trigram := &set.slot, roll(roll(0, s[from]), s[from+1])
	for i := from + 2; i < len(s); i++ {
		if trigram = roll(trigram, s[i]); slots[trigram] != 0 {
			return i - 2
		}
	}
	return -1
}

func (set *ruleSet) secretAt(s string, at int) (start, end int) {
	for _, r := range set.rules[set.slot[roll(roll(roll(0, s[at]), s[at+1]), s[at+2])]] {
		if strings.HasPrefix(s[at:], r.marker) || r.anyCase && hasPrefixFold(s[at:], r.marker) {
			if start, end = r.findSpan(s, at); end > start {
				return start, end
			}
		}
	}
	return 0, 0
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// runEnd returns where the run of bytes that satisfy in, starting at from, ends.
func runEnd(s string, from int, in func(byte) bool) int {
	for from < len(s) && in(s[from]) {
		from++
	}
	return from
}

func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool     { return c-'0' <= 9 }
func isAlnum(c byte) bool     { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
func isTokenByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
func isDottedByte(c byte) bool {
	return isTokenByte(c) || c == '.'
}
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }
