// Package redact replaces secrets in text with a fixed mask.
//
// Every rule starts from a literal marker ("ghp_", "://", "password"). One pass looks
// each three bytes up in a table of the markers' anchors, and only a hit runs a rule.
// A secret is known
//
//   - by its own shape: providers.go and pem.go;
//   - by its place in a URL, a header or a command: web.go and commands.go;
//   - or by the name that it is given. names.go says what a name promises, bindings.go
//     finds the value, and values.go tells a secret from code and placeholders.
//
// A rule reads only a bounded stretch of text unless it goes on to mask what it reads,
// which keeps the time linear.
//
// The rules are written by hand because the maintained sets in Go, which are made for
// scanning repositories, do not serve here. On the tables in testdata, and on the 48 MB of
// text in 211 real sessions, with one core of a 2 GHz Xeon:
//
//	                   secrets  look-alikes  MB/s  CPU to start  adds to a binary
//	this package       98%      0%           490   0.2 ms
//	gitleaks 8.30      30%      3%           1.2   over 100 ms   5 MB, 60 modules
//	betterleaks 1.10   40%      8%           2.3   about 100 ms  13 MB, 49 modules
//
// Behind a prefilter that costs nothing, and given only 160 bytes around each keyword,
// gitleaks' expressions reach 6 MB/s, or 28 without the one rule that knows assignments.
package redact

import (
	"slices"
	"strings"
)

// Version rises whenever a rule changes, so that stored text is cleaned again.
const Version = 2

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// A span is a range of bytes. The zero span means that nothing was found.
type span struct{ start, end int }

func (r span) isEmpty() bool { return r.end <= r.start }

func (r span) in(s string) string { return s[r.start:r.end] }

// A rule is given the position of its marker and returns the secret's span, if any.
type rule struct {
	marker  string // three bytes or more, in lower case if anyCase is set
	anyCase bool
	anchor  int // where in the marker the three bytes start that are looked up; the rarer, the faster
	find    func(s string, at int) span
}

type ruleSet struct {
	slot   [trigramMask + 1]uint8 // by trigram; 0 for none
	fourth [256]uint32            // by slot: a bit for each byte that may follow the trigram
	rules  [256][]rule            // by slot
}

var allRules = newRuleSet(slices.Concat(providerRules(), pemRules(), webRules(), commandRules(), nameRules()))

const trigramMask = 1<<15 - 1

// trigram packs the low five bits of the first three bytes, which also folds ASCII case.
func trigram(s string) uint { return uint(s[0]&31) | uint(s[1]&31)<<5 | uint(s[2]&31)<<10 }

func newRuleSet(rules []rule) *ruleSet {
	set := &ruleSet{}
	var used uint8
	for _, r := range rules {
		anchored := r.marker[r.anchor:]
		slot := &set.slot[trigram(anchored)]
		if *slot == 0 {
			used++
			*slot = used
		}
		set.rules[*slot] = append(set.rules[*slot], r)
		if len(anchored) == 3 {
			set.fourth[*slot] = ^uint32(0)
		} else {
			set.fourth[*slot] |= 1 << (anchored[3] & 31)
		}
	}
	return set
}

// Text returns s with each secret replaced by [Mask]. Redacting twice changes nothing.
func Text(s string) string { return mask(s, false) }

// KeepingLines is [Text] that keeps the line ends within a secret, so that every line keeps its number.
func KeepingLines(s string) string { return mask(s, true) }

func mask(s string, keepsLines bool) string {
	// A mask can change how its neighbours read, as when the secret held a quote. So text that
	// changed is read again. The limit is for text made to need a pass for each of its words.
	const mostPasses = 8
	for range mostPasses {
		masked := maskOnce(s, keepsLines)
		if masked == s {
			break
		}
		s = masked
	}
	return s
}

func maskOnce(s string, keepsLines bool) string {
	var out strings.Builder
	copied := 0
	for at := allRules.nextMarker(s, 0); at >= 0; at = allRules.nextMarker(s, max(at+1, copied)) {
		secret := allRules.secretAt(s, at)
		if secret.isEmpty() || secret.start < copied {
			continue
		}
		out.WriteString(s[copied:secret.start])
		out.WriteString(Mask)
		if keepsLines {
			out.WriteString(strings.Repeat("\n", strings.Count(secret.in(s), "\n")))
		}
		copied = secret.end
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// nextMarker returns the next place where a marker's anchor may be, or -1.
func (set *ruleSet) nextMarker(s string, from int) int {
	const step = 6
	for from+4 <= len(s) {
		from = set.skipPlainText(s, from)
		for end := min(from+step, len(s)-3); from < end; from++ {
			slot := set.slot[trigram(s[from:from+3])]
			if set.fourth[slot]&(1<<(s[from+3]&31)) != 0 {
				return from
			}
		}
	}
	return -1
}

// skipPlainText tries six trigrams to a step, so that no lookup waits for the one before
// it. It returns the start of the first step that has a hit, or that is too short.
func (set *ruleSet) skipPlainText(s string, from int) int {
	slots := &set.slot
	for ; from+8 <= len(s); from += 6 {
		b := s[from : from+8]
		packed := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		packed = packed&0x001f001f001f001f | packed&0x1f001f001f001f00>>3
		packed = packed&0x000003ff000003ff | packed&0x03ff000003ff0000>>6
		packed = packed&0xfffff | packed>>32<<20
		if slots[packed&trigramMask]|slots[packed>>5&trigramMask]|slots[packed>>10&trigramMask]|
			slots[packed>>15&trigramMask]|slots[packed>>20&trigramMask]|slots[packed>>25&trigramMask] != 0 {
			break
		}
	}
	return from
}

func (set *ruleSet) secretAt(s string, anchor int) span {
	rules := set.rules[set.slot[trigram(s[anchor:])]]
	for i := range rules {
		r := &rules[i]
		at := anchor - r.anchor
		if at < 0 || !r.starts(s[at:]) {
			continue
		}
		// What is masked already is no find, or it would hide what the next rule finds.
		if secret := r.find(s, at); !secret.isEmpty() && secret.in(s) != Mask {
			return secret
		}
	}
	return span{}
}

func (r *rule) starts(text string) bool {
	if r.anyCase {
		return hasPrefixFold(text, r.marker)
	}
	return text[0] == r.marker[0] && strings.HasPrefix(text, r.marker)
}
