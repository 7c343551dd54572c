package intent

import (
	"slices"
	"strings"
)

// IsVague reports whether a reader would need more than a line of prose to tell what it is about.
// It names next to nothing, or opens by pointing at something that it does not describe.
func IsVague(text string) bool {
	const leastNamed, leastBesidePointer = 3, 7
	sentences := splitSentences(withoutPaths(text[:min(len(text), start)]))
	if tallyOf(strings.Join(sentences, " "))[specific] < leastNamed {
		return true
	}
	first := sentences[0]
	return has(plain(first), "this|these|those|them|it|that .|that ,") && tallyOf(first)[specific] < leastBesidePointer
}

// NamesNothing reports whether no word of a line tells its subject from others, as in "review it again".
func NamesNothing(text string) bool {
	return tallyOf(withoutPaths(text[:min(len(text), start)]))[specific] == 0
}

// withoutPaths leaves out paths and the names of branches, which say where and not what.
func withoutPaths(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(field string) bool { return strings.Contains(field, "/") }), " ")
}

// IsMostlyOutput reports whether a message is a log or a terminal's output, with few words if any.
func IsMostlyOutput(text string) bool {
	isOutput := func(line string) bool { return beginsOutput(line) || strings.HasPrefix(line, "❯ ") }
	if !slices.ContainsFunc(strings.Split(text, "\n"), isOutput) {
		return false
	}
	first, _, _ := strings.Cut(text, "\n")
	return isOutput(first) || strings.HasSuffix(first, ":") || IsVague(first)
}

// FollowsOn reports whether a short message opens as a response does, and so takes its subject from
// what came before.
func FollowsOn(text string) bool {
	const short = 200
	return len(text) < short && (opensWithYes(text) || opensWith(plain(text), "ok|okay|and|also|but|so|then|or|no|i mean|well|hm|hmm|sorry"))
}

// Echo returns how many of the words that a request is about a text has, or 0 if that is too small
// a part of them to be more than chance.
func Echo(text, request string) int {
	const plenty, leastPart = 3, 3
	terms := subjectTerms(withoutPaths(request), specific, routine)
	shared := countShared(terms, text)
	if shared < plenty && leastPart*shared < len(terms) {
		return 0
	}
	return shared
}

// Statement returns the opening sentences of an agent's message that say what the work is. It is
// empty if there are none, as in "Good idea. Let me read the file first."
func Statement(reply string) string {
	const firstFew, leastNamed, enough, longest = 2, 3, 7, 240
	all := paragraphs(reply[:min(len(reply), start)])
	var kept []string
	for _, line := range slices.Concat(all[:min(len(all), firstFew)]...) {
		if strings.HasPrefix(line, "|") {
			continue
		}
		for _, sentence := range splitSentences(unformatted(line)) {
			if SubstanceOf(sentence) == Specific && !announcesLook(sentence) && tallyOf(strings.Join(kept, " "))[specific] < enough {
				kept = append(kept, sentence)
			}
		}
	}
	statement := strings.Join(kept, " ")
	if tallyOf(statement)[specific] < leastNamed {
		return ""
	}
	return shorten(strings.TrimSuffix(statement, ":"), longest)
}

// announcesLook reports whether a sentence of an agent's is only about finding its bearings.
func announcesLook(sentence string) bool {
	said := plain(sentence)
	return has(said, "let me|ill|i will|i need to|now i|i now|i have") &&
		has(said, "read|reading|look|looking|check|checking|see|find|search|understand|understanding|explore|examine|fetch|verify|investigate|gather|launch|run|picture|context")
}
