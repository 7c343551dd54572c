package intent

import (
	"slices"
	"strings"
	"unicode"
)

// Clauses cuts a sentence where a new request may begin. A condition stays with what it governs.
func Clauses(sentence string) (clauses []string) {
	sentence = withoutBullet(sentence)
	begin, isCode := 0, false
	for at := 0; at < len(sentence); at++ {
		if sentence[at] == '`' {
			isCode = !isCode
		}
		width := breakAt(sentence, at)
		if width == 0 || isCode {
			continue
		}
		if clause := sentence[begin:at]; !isBareCondition(clause) && !isAddedTo(clause, sentence[at+width:]) {
			clauses = append(clauses, strings.TrimSpace(clause))
			begin = at + width
		}
		at += width - 1
	}
	clauses = append(clauses, strings.TrimSpace(sentence[begin:]))
	return slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
}

// breakAt returns the width of the mark or word that parts two clauses at a place, or 0.
func breakAt(sentence string, at int) int {
	rest := sentence[at:]
	if strings.IndexByte(" ,;:.", rest[0]) < 0 {
		return 0
	}
	for _, mark := range []string{", ", "; ", " - ", " -- ", " – ", " — ", " -> ", " (", "... ", " because ", " since ", " so ", " then "} {
		if next, found := strings.CutPrefix(rest, mark); found && !opensWithWord(next, " not instead rather ") {
			return len(mark)
		}
	}
	for _, mark := range []string{" and ", " but ", " + ", " & ", ": "} {
		if next, found := strings.CutPrefix(rest, mark); found && opensRequest(next) {
			return len(mark)
		}
	}
	return 0
}

func opensWithWord(text, list string) bool {
	first, _ := firstWord(strings.TrimLeft(text, " "))
	return isIn(list, first)
}

func opensRequest(text string) bool {
	rest, _ := withoutLeadIns(text)
	first, _ := firstWord(rest)
	isField := strings.HasPrefix(strings.ToLower(rest), first+":") // as in "label: bug"
	return len(rest) < len(text) || isVerb(first) && !isField || isIn(" dont never always no stop ", first)
}

// isAddedTo reports whether what follows a request is a few words without a verb, which belong to it:
// "file a ticket, low priority".
func isAddedTo(clause, following string) bool {
	const mostWords, mostWithField = 3, 6
	fragment := following
	if end := strings.IndexAny(following, ",;)"); end >= 0 {
		fragment = following[:end]
	}
	fragment, _, _ = strings.Cut(fragment, " - ")
	first, _ := firstWord(fragment)
	if first == "" {
		return false
	}
	parts := strings.Fields(fragment)
	if len(parts) > mostWords {
		if name, _ := fieldOpening(parts); name == "" || len(parts) > mostWithField {
			return false
		}
	}
	if isIn(statementOpenings, first) || opensRequest(fragment) {
		return false
	}
	request, _ := withoutLeadIns(clause)
	return opensRequest(request)
}

// isBareCondition reports whether a clause such as "before you push" still waits for its request.
func isBareCondition(clause string) bool {
	text, _ := withoutLeadIns(clause)
	_, isCondition := cutPhrase(text, conditionOpenings)
	return isCondition && !strings.Contains(text, ", ")
}

// cutCondition parts "before you push, run the tests" into its request and its condition.
func cutCondition(clause string) (main, condition string) {
	condition, main, found := strings.Cut(clause, ", ")
	if !found {
		return clause, ""
	}
	if _, isCondition := cutPhrase(condition, conditionOpenings); !isCondition {
		return clause, ""
	}
	main, _ = withoutLeadIns(main)
	return main, condition
}

// firstWord returns a text's first word as [plain] spells it, and what follows.
func firstWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(text, " ")
	word = strings.ToLower(strings.TrimRight(word, ".,:!?"))
	if strings.ContainsAny(word, "'’") {
		word = apostrophes.Replace(word)
	}
	return word, strings.TrimLeft(rest, " ")
}

// withoutLeadIns takes "ok so can you please" off a clause, and reports whether any of that asks.
func withoutLeadIns(clause string) (rest string, isAsked bool) {
	for {
		after, asks := cutPhrase(clause, askingLeadIns)
		if !asks {
			var isIdle bool
			if after, isIdle = cutPhrase(clause, idleLeadIns); !isIdle {
				return clause, isAsked
			}
		}
		isAsked = isAsked || asks
		if next, _ := firstWord(after); asks && (next == "not" || next == "be" && strings.Contains(strings.ToLower(clause[:len(clause)-len(after)]), "should")) {
			return clause, isAsked // what is left would be no sentence
		}
		clause = after
	}
}

// cutPhrase takes the first of some phrases that a text opens with off it.
func cutPhrase(text, phrases string) (rest string, found bool) {
	first, afterFirst := firstWord(text)
	if !strings.Contains(phrases, first) { // as for most words, which then need no walk through the list
		return text, false
	}
	for phrase := range strings.SplitSeq(phrases, "|") {
		wanted, more, _ := strings.Cut(phrase, " ")
		word, rest := first, afterFirst
		for word == wanted && more != "" {
			wanted, more, _ = strings.Cut(more, " ")
			word, rest = firstWord(rest)
		}
		if word == wanted {
			return rest, true
		}
	}
	return text, false
}

// withoutSignOff takes the punctuation, the smiley and the "please" off a clause's end.
func withoutSignOff(clause string) string {
	if !strings.HasSuffix(clause, " the right?") {
		clause = strings.TrimSuffix(clause, " right?")
	}
	for {
		clause = strings.TrimRightFunc(clause, func(r rune) bool {
			closesBracket := r == ')' && strings.Contains(clause, "(")
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("`\"'/*+#", r) && !closesBracket
		})
		space := strings.LastIndexByte(clause, ' ')
		if !isIn(" please pls plz thanks ok okay yeah though too ", strings.ToLower(clause[space+1:])) {
			return clause
		}
		clause = clause[:space+1]
	}
}
