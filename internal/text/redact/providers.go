package redact

import "strings"

// providerRules match the keys that say by their form who issued them.
func providerRules() []rule {
	rules := []rule{
		{marker: "eyJ", find: jwt},
		{marker: ":AA", find: telegramToken},
	}
	for _, family := range []struct {
		minLength int
		body      func(byte) bool
		prefixes  string
	}{
		{16, isAlnum, "AKIA ASIA sk_live_ sk_test_ rk_live_ rk_test_"},
		{20, isAlnum, "ghp_ gho_ ghu_ ghs_ ghr_ whsec_ shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_ dor_v1_ lin_api_ sbp_ NRAK- LTAI"},
		{30, isAlnum, "hf_ npm_ gsk_ xai- r8_ pplx- ntn_ dapi AGE-SECRET-KEY- rubygems_ pul- phx_ sntryu_ bkua_ nfp_ AKCp"},
		{10, isTokenByte, "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-"},
		{20, isTokenByte, "sk- github_pat_ glpat- glrt- gldt- glptt- GOCSPX- dckr_pat_ sb_secret_ tskey- sq0atp- sq0csp-"},
		{24, isTokenByte, "hvs. hvb. tvly-"},
		{30, isTokenByte, "AIza pypi- glsa_ figd_ PMAK- nvapi- lsv2_ pcsk_ xkeysib- CFPAT- pscale_tkn_ pscale_pw_"},
		{30, isDottedByte, "ya29. dp.pt. dp.st."},
		{60, isDottedByte, "SG."},
		{40, isCredentialByte, "ATATT3x sntrys_ glc_ ops_eyJ atlasv1. fm2_"},
		{30, isBase64, "hooks.slack.com/services/"},
		{50, isCredentialByte, "discord.com/api/webhooks/ discordapp.com/api/webhooks/"},
	} {
		for prefix := range strings.FieldsSeq(family.prefixes) {
			rules = append(rules, prefixed(prefix, family.minLength, family.body))
		}
	}
	return rules
}

func isCredentialByte(c byte) bool { return isDottedByte(c) || isBase64(c) || c == '~' }

// prefixed matches a provider's key: its prefix at the start of a word, then a long body.
func prefixed(prefix string, minLength int, body func(byte) bool) rule {
	// Many a prefix starts as a common word does, so it is looked up by its end.
	anchor := max(0, len(prefix)-4)
	if isOneOf(prefix[len(prefix)-1], "_-") {
		anchor = len(prefix) - 3
	}
	return rule{marker: prefix, anchor: anchor, find: func(s string, at int) span {
		if !startsWord(s, at) {
			return span{}
		}
		from := at + len(prefix)
		end := shortRunEnd(s, from, body)
		if end-from < minLength || isSlug(s[from:end]) {
			return span{}
		}
		return withoutFullStop(s, span{at, runEnd(s, end, body)})
	}}
}

// isSlug reports whether s is short words in lower case, as in sk-spinner-fading-circle.
func isSlug(s string) bool {
	const longestWord = 15
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(word) > longestWord || !all(word, isLower) {
			return false
		}
	}
	return true
}

func withoutFullStop(s string, r span) span {
	r.end = r.start + len(strings.TrimRight(r.in(s), "."))
	return r
}

func jwt(s string, at int) span {
	const shortest = 30
	if !startsWord(s, at) {
		return span{}
	}
	head := withoutFullStop(s, span{at, shortRunEnd(s, at, isDottedByte)}).in(s)
	hasLongHeader := len(head) == reach
	if len(head) < shortest || !strings.Contains(head, ".") && !hasLongHeader {
		return span{}
	}
	return withoutFullStop(s, span{at, runEnd(s, at, isDottedByte)})
}

// telegramToken matches a bot's number, a colon and its key.
func telegramToken(s string, colon int) span {
	const leastDigits, keyLength = 8, 35
	start := runStart(s, colon, isDigit)
	end := shortRunEnd(s, colon+1, isTokenByte)
	if colon-start < leastDigits || end-(colon+1) != keyLength {
		return span{}
	}
	return span{start, end}
}
