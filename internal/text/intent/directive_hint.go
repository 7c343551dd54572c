package intent

import "strings"

// People often remind an agent of a rule without stating it: "did you run the linter?". Alone that
// may be a plain question, so it is only a hint, which counts toward a rule that is stated elsewhere.

// impliedRequest returns the request that a clause hints at, or "".
func impliedRequest(text, whole string, said []string) string {
	const mostWords, mostErrandWords = 9, 4
	if len(said) > mostWords {
		return ""
	}
	if rest, found := cutPhrase(text, "did you|didnt you|have you|havent you|are you|arent you|you forgot|where are the"); found {
		return rest
	}
	if rest, found := cutPhrase(text, "why did you|why are you|you keep"); found {
		return "don't " + rest
	}
	if rest, found := cutPhrase(text, "you have access to|you have"); found && has(whole, "remember") {
		return "use " + rest
	}
	// "Search with ripgrep" is an errand, but for its means.
	if len(said) <= mostErrandWords && isIn(" check search find fetch read debug investigate ", said[0]) {
		if _, means, found := strings.Cut(text, " with "); found {
			return "use " + means
		}
	}
	return ""
}
