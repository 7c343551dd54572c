package intent

import (
	"slices"
	"strings"

	"lore/internal/text/words"
)

// statusWords tell that work was done, checked or handed in, and not what it was.
const statusWords = " done finished complete completed completely successfully successful success fixed resolved addressed implemented applied updated" +
	" made created pass passes passed passing green clean cleanly clear ready works worked correctly expected verified confirmed summary summarize" +
	" heres overview following follows excellent catch point youre absolutely question including integration suite compiles builds fmt format formatting" +
	" checks tree items findings comprehensive full picture understand understanding analysis "

// tellingWords counts those of a sentence that say what some work was.
func tellingWords(sentence string) int {
	fields := slices.DeleteFunc(strings.Fields(sentence), func(field string) bool {
		word := strings.ToLower(apostrophes.Replace(strings.Trim(field, ".,:;!()`*")))
		return isIn(statusWords, word) || words.IsHash(word)
	})
	said := strings.Join(fields, " ")
	return tallyOf(withoutPaths(said))[specific] + min(1, strings.Count(said, "/")) // a path says where, which is worth one word
}

// Account returns the passage of an agent's closing reply that says what was done or found, in sentences
// that stand alone. It is empty for one such as "Done. All tests pass."
//
// Only the reply's first point will do. A list's first item is a detail, and what follows a list an aside.
func Account(reply string) string {
	const mostRead = 4000
	reply = fromConclusion(reply)
	for _, paragraph := range paragraphs(reply[:min(len(reply), mostRead)]) {
		prose := paragraph
		if at := slices.IndexFunc(paragraph, isDetail); at >= 0 {
			prose = paragraph[:at]
		}
		sentences := sentencesOf(prose)
		if at := slices.IndexFunc(sentences, tells); at >= 0 {
			return passageOf(sentences[at:])
		}
		if len(prose) < len(paragraph) {
			break
		}
	}
	return ""
}

// Confirmation returns a reply's first sentence if that names what was asked, as "The importer is ready." does.
// It says too little to be an [Account] of anything else.
func Confirmation(reply, asked string) string {
	const longest = 240
	all := paragraphs(reply[:min(len(reply), start)])
	if len(all) == 0 || isDetail(all[0][0]) {
		return ""
	}
	sentences := sentencesOf(all[0][:1])
	if len(sentences) == 0 {
		return ""
	}
	first := sentences[0]
	isStatement := strings.HasSuffix(first, ".") && !looksAhead(first) && !leansBack(first) && !reportsChecks(first)
	if !isStatement || tellingWords(first) == 0 || !Covers(first, asked) {
		return ""
	}
	return shorten(first, longest)
}

// tells reports whether a sentence says something of the work, and not only that it is done or checked.
func tells(sentence string) bool {
	const leastTelling = 3
	return tellingWords(sentence) >= leastTelling && !looksAhead(sentence) && !reportsChecks(sentence)
}

// passageOf joins as many sentences as it takes to say enough. It is empty if the first cannot stand alone.
func passageOf(sentences []string) (passage string) {
	const enough, longest = 8, 240
	if leansBack(sentences[0]) {
		return ""
	}
	told := 0
	for _, sentence := range sentences {
		isFull := passage != "" && (told >= enough || len(passage)+len(sentence) > longest)
		isChoice := opensWith(plain(sentence), "option")
		if isFull || isChoice || looksAhead(sentence) || !isWhole(sentence) {
			break
		}
		if tells(sentence) {
			passage = shorten(joinSentences(passage, strings.TrimSuffix(sentence, ":")), longest)
			told += tellingWords(sentence)
		}
	}
	return passage
}

// isDetail reports whether a line is a row of a table or an item of a list, which may be only a numbered
// heading, or begin with a label in bold type.
func isDetail(line string) bool {
	line = strings.TrimSpace(line)
	if heading, isHeading := headingOf(line); isHeading {
		return withoutBullet(heading) != heading
	}
	if bold, isBold := strings.CutPrefix(line, "**"); isBold {
		label, rest, _ := strings.Cut(bold, "**")
		isAlone := rest == "" && !strings.HasSuffix(label, ".")
		return isAlone || strings.HasSuffix(label, ":") || hasAnyPrefix(rest, ":", " —", " –", " -")
	}
	return withoutBullet(line) != line || strings.HasPrefix(line, "|")
}

// isWhole reports whether a sentence needs nothing after it. One that leads to a list or to code does,
// unless it has already said what was done.
func isWhole(sentence string) bool {
	said, leadsOn := strings.CutSuffix(sentence, ":")
	if !leadsOn {
		return true
	}
	fields := strings.Fields(strings.Trim(plain(said), " ."))
	if len(fields) == 0 || isIn(" which that by with to as like see is are follows following changes ", fields[len(fields)-1]) {
		return false
	}
	return slices.Contains([]string{"i", "ive"}, fields[0]) || strings.HasSuffix(fields[0], "ed")
}

// leansBack reports whether a sentence cannot open a note: it points at what came before, supposes
// something, or speaks to the user.
func leansBack(sentence string) bool {
	said := plain(sentence)
	return opensWith(said, "that|these|those|it|they|both|also|but|and|so|however|only|if|when|otherwise|note|here|heres") || has(said, "you|your|youll|youd|youre")
}

// fromConclusion returns a long report from the heading under which it sums up, if it has one.
func fromConclusion(reply string) string {
	at := 0
	for line := range strings.Lines(reply) {
		at += len(line)
		heading, isHeading := headingOf(strings.TrimSpace(line))
		if isHeading && opensWith(plain(heading), "verdict .|conclusion .|bottom line .|tl . dr .|overall .|overall assessment .|root cause .|recommendation .") {
			return reply[at:]
		}
	}
	return reply
}

// sentencesOf returns those of a paragraph, without headings and tables.
func sentencesOf(paragraph []string) (sentences []string) {
	for _, line := range paragraph {
		if _, isHeading := headingOf(line); !isHeading && !strings.HasPrefix(strings.TrimSpace(line), "|") {
			sentences = append(sentences, splitSentences(itemText(line))...)
		}
	}
	return sentences
}

// itemText returns a line of markdown as plain prose.
func itemText(line string) string {
	text := withoutBullet(unformatted(strings.TrimLeft(line, " \t>")))
	for _, box := range []string{"[ ] ", "[x] ", "✅ ", "✓ "} {
		text = strings.TrimPrefix(text, box)
	}
	return withoutTargets(text)
}

// withoutTargets leaves the words of each link, as "the guide" of "[the guide](docs/guide.md)".
func withoutTargets(text string) string {
	before, rest, found := strings.Cut(text, "](")
	_, after, isClosed := strings.Cut(rest, ")")
	opening := strings.LastIndexByte(before, '[')
	if !found || !isClosed || opening < 0 {
		return text
	}
	return before[:opening] + before[opening+1:] + withoutTargets(after)
}

// joinSentences puts a semicolon between lines that have no full stops.
func joinSentences(first, second string) string {
	switch {
	case first == "":
		return second
	case strings.ContainsAny(first[len(first)-1:], ".:!?"), strings.HasSuffix(first, "。"):
		return first + " " + second
	}
	return first + "; " + second
}

// looksAhead reports whether a sentence of an agent's asks, offers or announces something.
func looksAhead(sentence string) bool {
	return isQuestion(sentence) || has(plain(sentence), "let me|ill|i will|if you want|if youd like|say the word")
}

// reportsChecks finds the likes of "`make lint` and the race tests pass".
func reportsChecks(sentence string) bool {
	const short = 100
	said := plain(sentence)
	return len(sentence) < short && has(said, "pass|passes|passed|passing|green|clean") && has(said, "all|everything|test|tests|lint|build|ci|checks")
}

// Covers reports whether a text has most of the words that a short task is about.
func Covers(text, task string) bool {
	terms := subjectTerms(task, specific)
	if len(terms) == 0 {
		terms = words.Telling(task)
	}
	return len(terms) > 0 && 3*countShared(terms, text) >= 2*len(terms)
}
