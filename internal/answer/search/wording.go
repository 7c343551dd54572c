package search

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// This file tells from a query's wording what sort of answer it is after. It knows only English, and
// takes any other query for a question.

// changeVerbs open the subject of a commit, or a line of a changelog.
const changeVerbs = `add address adjust allow apply avoid bump centralize change clarify clean cleanup consolidate convert correct create delete deprecate
	disable display document drop enable ensure expose extract fix guard handle harden implement improve include inline introduce keep make merge
	migrate move optimize parse pass prevent print refactor reject remove rename reorder replace require restore return reuse revert rework rewrite
	set show silence simplify skip split stop store support switch tidy treat tweak update upgrade use validate wire`

// describesChange reports whether a query is worded as a commit's subject is.
func describesChange(query string) bool {
	fields := strings.Fields(query)
	if len(fields) < 3 || strings.HasSuffix(query, "?") {
		return false
	}
	first := strings.ToLower(fields[0])
	if strings.HasSuffix(first, ":") { // a kind of change or a part of the code, unless it begins a pasted error
		return !slices.ContainsFunc([]string{"error", "exception", "fatal", "panic", "warning"}, func(sign string) bool { return strings.Contains(first, sign) })
	}
	stem := words.Word{Text: first}.Term()
	return !strings.HasSuffix(first, "ing") && slices.ContainsFunc(strings.Fields(changeVerbs), func(verb string) bool { return words.Word{Text: verb}.Term() == stem })
}

// sayingVerbs follow "I" or "we" in a question about the user's own words.
const sayingVerbs = "say said ask asked tell told want wanted insist insisted decide decided request requested mention mentioned prefer preferred suggest suggested"

// dropAsking leaves out the verb of a question about what was said, which the answer does not have.
func (q *query) dropAsking(text string) {
	if !asksWhatWasSaid(text) || len(q.clauses) < 2 {
		return
	}
	verbs := strings.Fields(sayingVerbs)
	if at := slices.IndexFunc(q.clauses, func(c *clause) bool { return slices.Contains(verbs, strings.ToLower(c.typed)) }); at >= 0 {
		q.clauses = slices.Delete(q.clauses, at, at+1)
	}
}

// asksWhatWasSaid reports whether a query is after the user's own words, as "what did I ask for" is.
func asksWhatWasSaid(query string) bool {
	fields, verbs := strings.Fields(strings.ToLower(query)), strings.Fields(sayingVerbs)
	for i := 1; i < len(fields); i++ {
		isTheUser := fields[i-1] == "i" || fields[i-1] == "we" || fields[i-1] == "user"
		if isTheUser && slices.Contains(verbs, strings.Trim(fields[i], "?,.")) {
			return true
		}
	}
	return false
}

// asksForAnExplanation reports whether a query is one that a prompt can only repeat, and not answer.
func asksForAnExplanation(query string) bool {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(query)), " ")
	return (first == "why" || first == "how") && !asksWhatWasSaid(query)
}
