package intent

import (
	"slices"
	"strconv"
	"strings"

	"lore/internal/text/words"
)

// Choices returns the numbers and letters that a short answer picks, as in "1+2", "do B" or "2-4".
func Choices(answer string) (labels []string) {
	const start = 120
	answer = answer[:min(len(answer), start)]
	var previous words.Word
	for word := range words.Split(answer) {
		label, rest := strings.ToLower(word.Text), answer[word.End:]
		isArticle := label == "a" && strings.HasPrefix(rest, " ") && (word.Text == "a" || word.Start == 0) && !hasAnyPrefix(rest, " and ", " then", " please", " is ", " for ")
		if isLabel(label) && !isArticle {
			if answer[previous.End:word.Start] == "-" {
				labels = append(labels, between(previous.Text, label)...)
			}
			labels = append(labels, label)
		}
		previous = word
	}
	return labels
}

func between(first, last string) (labels []string) {
	from, errFrom := strconv.Atoi(first)
	to, errTo := strconv.Atoi(last)
	for n := from + 1; errFrom == nil && errTo == nil && n < to; n++ {
		labels = append(labels, strconv.Itoa(n))
	}
	return labels
}

// Accepted returns the part of an agent's message that an answer takes up: the items that it
// picks, or else the closing offer with enough of the rest to say what is offered. It is empty if
// the answer is about something that the message neither offers nor mentions.
func Accepted(message, answer string) string {
	all := paragraphs(message)
	if len(all) == 0 {
		return ""
	}
	if items := chosenItems(all, answer); len(items) > 0 {
		return strings.Join(items, "; ")
	}
	at, asks := offerIn(all)
	offer := condense(all[at], true)
	switch echoed := echoedLine(all[:at], offer, answer); {
	case echoed != "" && asks:
		return echoed + " … " + offer
	case echoed != "":
		return echoed
	case !asks && SubstanceOf(firstSentence(answer)) == Specific && !sharesWords(offer, answer):
		return ""
	}
	return withContext(all[:at], offer)
}

func firstSentence(text string) string {
	if sentences := splitSentences(text[:min(len(text), start)]); len(sentences) > 0 {
		return sentences[0]
	}
	return ""
}

// chosenItems returns the items of a message's list that an answer picks: by their labels, all of
// them, or all but some.
func chosenItems(all [][]string, answer string) (items []string) {
	const longest, mostItems = 400, 8
	lines, labels, said := slices.Concat(all...), Choices(answer), plain(answer)
	leavesOut := has(said, "skip|except|not|without|ignore")
	takesAll := len(labels) == 0 && has(said, "both|all|everything") && SubstanceOf(answer) == Empty
	var chosen []int
	switch {
	case takesAll, leavesOut && len(labels) > 0 && has(said, "rest|all|everything|others"):
		chosen = slices.DeleteFunc(lastList(lines), func(at int) bool { return slices.Contains(labels, labelOf(lines[at])) })
	case !leavesOut:
		chosen = itemsLabelled(lines, labels)
	}
	for _, at := range chosen[:min(len(chosen), mostItems)] {
		item := unformatted(lines[at])
		if at+1 < len(lines) && tallyOf(item)[specific] < 3 && labelOf(lines[at+1]) == "" && !isQuestion(lines[at+1]) {
			item += " " + unformatted(lines[at+1])
		}
		items = append(items, shorten(item, max(80, longest/(len(chosen)+1))))
	}
	return items
}

// itemsLabelled takes each label from the last list that has it, since that is the one asked about.
func itemsLabelled(lines, labels []string) (found []int) {
	for _, label := range labels {
		for at, line := range slices.Backward(lines) {
			if labelOf(line) == label {
				found = append(found, at)
				break
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// lastList returns where the items of the last numbered or lettered list are.
func lastList(lines []string) (found []int) {
	for at, line := range lines {
		switch labelOf(line) {
		case "":
		case "1", "a":
			found = []int{at}
		default:
			found = append(found, at)
		}
	}
	return found
}

// offerIn returns the paragraph near a message's end that asks or offers something, or else the last.
func offerIn(all [][]string) (at int, asks bool) {
	const lastFew = 3
	for i := len(all) - 1; i >= max(0, len(all)-lastFew); i-- {
		text := strings.Join(all[i], " ")
		if strings.ContainsAny(text, questionMarks) || has(plain(text), "let me know|say the word|if you want|if youd like|if you like") {
			return i, true
		}
	}
	return len(all) - 1, false
}

// subjectTerms returns the terms of the words that say what a text is about.
func subjectTerms(text string, classes ...class) (terms []string) {
	for word := range words.Split(text) {
		if slices.Contains(classes, classOf(word)) && !slices.Contains(terms, word.Term()) {
			terms = append(terms, word.Term())
		}
	}
	return terms
}

func countShared(terms []string, text string) (shared int) {
	has := words.Telling(text)
	for _, term := range terms {
		if slices.Contains(has, term) {
			shared++
		}
	}
	return shared
}

// sharesWords reports whether a text has at least half of the words that an answer is about.
func sharesWords(text, answer string) bool {
	terms := subjectTerms(answer, specific, routine, chore)
	return len(terms) > 0 && 2*countShared(terms, text) >= len(terms)
}

// echoedLine returns the line that has most of an answer's own words, if it has half of them, and
// more than the offer does.
func echoedLine(before [][]string, offer, answer string) (best string) {
	const longest = 240
	terms := subjectTerms(answer[:min(len(answer), longest)], specific)
	most := max(countShared(terms, offer), (len(terms)-1)/2)
	lines := slices.Concat(before...)
	for at, line := range slices.Backward(lines) {
		shared := countShared(terms, line)
		if shared <= most {
			continue
		}
		best, most = shorten(unformatted(line), longest), shared
		if _, isHeading := headingOf(line); isHeading || strings.HasSuffix(best, ":") { // it only introduces the point
			best = condense(lines[at:min(len(lines), at+4)], false)
		}
	}
	return best
}

// withContext leaves alone an offer that says what it is. To one such as "Shall I do that?" it adds
// the paragraphs before, and the first heading that names a subject.
func withContext(before [][]string, offer string) string {
	const enough, mostParagraphs, longestHeading = 5, 3, 140
	said, pointsBack := tallyOf(offer), has(plain(offer), "this|that|these|those|them|it|any of|all|both")
	if said[specific] >= enough && !pointsBack || said[specific] >= 3*enough || said[chore] > 0 && said[specific] < enough {
		return offer
	}
	// A list or a table gives details, of something that prose before it names.
	context, hasProse := "", false
	for added := 0; len(before) > 0 && added < mostParagraphs && (!hasProse || tallyOf(context)[specific] < enough); added++ {
		paragraph := before[len(before)-1]
		before = before[:len(before)-1]
		context = condense(paragraph, false) + " " + context
		hasProse = hasProse || len(paragraph) == 1
	}
	for _, paragraph := range before {
		if heading, isHeading := headingOf(paragraph[0]); isHeading && SubstanceOf(heading) == Specific {
			return shorten(unformatted(heading), longestHeading) + " … " + context + offer
		}
	}
	return context + offer
}

// condense puts a paragraph on one line. Of a long offer it keeps the end, and of a list the start of each item.
func condense(lines []string, isOffer bool) string {
	const longest = 280
	if len(lines) == 1 && isOffer {
		sentences := splitSentences(unformatted(lines[0]))
		for len(sentences) > 1 && len(strings.Join(sentences, " ")) > longest && !isQuestion(sentences[0]) {
			sentences = sentences[1:]
		}
		return shorten(strings.Join(sentences, " "), 2*longest)
	}
	kept := make([]string, len(lines))
	for i, line := range lines {
		kept[i] = shorten(unformatted(line), max(90, longest/len(lines)))
	}
	return shorten(strings.Join(kept, " "), 2*longest)
}

// namesAnAlternative finds the likes of "the simpler approach".
func namesAnAlternative(answer string) bool {
	_, rest, _ := strings.Cut(plain(answer), " the ")
	return has(" "+rest, "fix .|option .|approach .|solution .|version .|way .|one .")
}

// Picks reports whether a message of any length opens by choosing from a list of the agent's.
func Picks(message, answer string) bool {
	clause := firstClause(answer)
	isOwnList := labelOf(answer) != "" && strings.Contains(answer, "\n")
	return !isOwnList && SubstanceOf(clause) != Specific && !countsThings(clause) && len(Choices(clause)) > 0 &&
		len(chosenItems(paragraphs(message), clause)) > 0
}

// firstClause does not end at the commas of "1,3".
func firstClause(text string) string {
	clause, _, _ := strings.Cut(firstSentence(text), ", ")
	return clause
}

// countsThings tells "2 tests fail" from "do 2 first".
func countsThings(clause string) bool {
	previous := filler
	for word := range words.Split(clause) {
		class := classOf(word)
		if previous == label && (class == specific || class == routine) {
			return true
		}
		previous = class
	}
	return false
}

// TakesUp reports whether a few words answer an agent's message. They pick from its list or, if it
// ends with an offer, use its words or are a single word, as "yes" is in any language.
func TakesUp(message, answer string) bool {
	all := paragraphs(message)
	if len(all) == 0 {
		return false
	}
	at, asks := offerIn(all)
	if !asks {
		return Picks(message, answer)
	}
	if len(chosenItems(all, answer)) > 0 {
		return true
	}
	if Objects(answer) {
		return false
	}
	t := tallyOf(answer)
	if len(strings.Fields(answer)) == 1 && t[specific] <= 2 && t[specific]+t[routine] > 0 {
		return true
	}
	if t[specific] <= 1 && t[routine]+t[chore] == 0 && namesAnAlternative(answer) {
		return true
	}
	return sharesWords(strings.Join(slices.Concat(all[max(0, at-1):]...), " "), answer)
}
