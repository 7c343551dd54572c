package intent

import (
	"slices"
	"strings"
)

// This file reads what an agent's closing reply leaves open.

// ClosingQuestion returns the question that a reply ends with, or "". A short remark may follow it.
func ClosingQuestion(reply string) string {
	if questions := closingQuestions(reply); len(questions) > 0 {
		return questions[0]
	}
	return ""
}

// closingQuestions returns those of a reply's last paragraph.
func closingQuestions(reply string) (questions []string) {
	const longest = 240
	all := paragraphs(reply)
	if len(all) == 0 || strings.HasSuffix(strings.TrimSpace(reply), "```") {
		return nil
	}
	for _, sentence := range sentencesOf(all[len(all)-1]) {
		if strings.TrimRight(sentence, questionMarks) != sentence {
			questions = append(questions, shorten(sentence, longest))
		}
	}
	return questions
}

// Decision returns the closing question of a reply if the work waits on the answer. It is empty for an
// offer to do more, and for a question such as "Does that look right?". One that does not say what it is
// about comes with the choices that the reply listed, and is of no use without them.
func Decision(reply string) string {
	questions := closingQuestions(reply)
	at := slices.IndexFunc(questions, needsDecision)
	if at < 0 {
		return ""
	}
	question := questions[at]
	if namesItsSubject(question) {
		return question
	}
	const most = 5 // a longer list is more likely of findings
	choices := lastChoices(reply)
	if len(choices) < 2 || len(choices) > most {
		return ""
	}
	for i, choice := range choices {
		choices[i] = nameOfChoice(choice)
	}
	return question + " " + strings.Join(choices, " / ")
}

// nameOfChoice leaves out the remarks that follow a long choice, so that it need seldom be cut in mid-phrase.
func nameOfChoice(choice string) string {
	const short, longest = 60, 100
	for _, mark := range []string{". ", " — ", " – ", " - ", " ("} {
		name, _, _ := strings.Cut(choice, mark)
		if len(choice) > short && SubstanceOf(name) == Specific {
			choice = name
		}
	}
	return shorten(choice, longest)
}

// namesItsSubject reports whether a question has a word besides those with which any choice is offered.
func namesItsSubject(question string) bool {
	const choosingWords = " prefer preference preferred choose pick direction route path alternative alternatives approaches solution variant best better suits fits rather handle "
	fields := slices.DeleteFunc(strings.Fields(plain(question)), func(word string) bool { return isIn(choosingWords, word) })
	said := strings.Join(fields, " ")
	return tallyOf(said)[specific] > 0
}

// lastChoices returns the items of a reply's last list, without their labels. Bullets under a labelled item are its details.
func lastChoices(reply string) (choices []string) {
	isLabelled, isInList := false, false
	for _, line := range slices.Concat(paragraphs(reply)...) {
		label := labelOf(line)
		switch {
		case line[0] == ' ' || line[0] == '\t':
		case label == "1" || label == "a":
			choices, isLabelled, isInList = []string{choiceText(line, label)}, true, true
		case label != "":
			choices, isInList = append(choices, choiceText(line, label)), true
		case withoutBullet(line) == line:
			isInList = false
		case !isInList && !isLabelled:
			choices, isInList = []string{itemText(line)}, true
		case !isLabelled:
			choices = append(choices, itemText(line))
		}
	}
	return choices
}

// choiceText returns what follows a choice's label.
func choiceText(line, label string) string {
	fields := strings.Fields(unformatted(line))
	at := slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(strings.Trim(field, "().:："), label) })
	return strings.Trim(strings.Join(fields[at+1:], " "), " —–-:")
}

func needsDecision(question string) bool {
	said := plain(question)
	switch {
	case has(said, "else|anything|any other|next|help|work on|like to do|like me to do|you think|look right|look good|sound right|sound good|make sense"):
		return false
	case opensWith(said, "which|what|how|where|when|who") || has(said, ", which|but which|so which"):
		return true
	case has(said, "want me|like me|ready"):
		return false
	case opensWith(said, "should i|shall i|shall we|do you want|would you"):
		return has(said, "or") && !has(said, "or leave|or not|or stop|or is|or are")
	}
	return opensWith(said, "should|is|are|do|does|did|can you|could you|must") && SubstanceOf(question) == Specific
}

// Remaining returns what a reply says is still to be done: the items under a label such as
// "Still to do:", and sentences such as "The migration still needs to be written."
func Remaining(reply string) (items []string) {
	const most, longest = 3, 200
	isListed := false
	for _, paragraph := range paragraphs(reply) {
		for _, line := range paragraph {
			text, isItem := itemText(line), withoutBullet(line) != line
			switch {
			case strings.HasPrefix(line, "|"), isListed && line[0] == ' ':
			case isListed && isItem:
				items = append(items, strings.TrimSuffix(text, ":"))
			case labelsRemainder(text) && !isItem:
				isListed = true
			default:
				isListed = false
				items = append(items, slices.DeleteFunc(splitSentences(text), func(sentence string) bool { return !saysUndone(sentence) })...)
			}
		}
	}
	items = slices.DeleteFunc(items, func(item string) bool {
		return SubstanceOf(item) == Empty || isQuestion(item) || opensWith(plain(item), "none|nothing")
	})
	items = items[:min(len(items), most)]
	for i, item := range items {
		items[i] = shorten(item, longest)
	}
	return items
}

// labelsRemainder reports whether some words do no more than name a list of what is left.
func labelsRemainder(label string) bool {
	said := strings.Trim(plain(label), " .")
	return slices.Contains([]string{
		"remaining", "remaining work", "remaining tasks", "remaining steps", "remaining items", "remaining issues", "what remains", "whats left", "whats remaining",
		"still to do", "left to do", "todo", "to do", "still open", "still missing", "still needed", "still pending", "open items", "outstanding",
		"not done", "not done yet", "not yet done", "not yet implemented",
	}, said)
}

// saysUndone reports whether a sentence says that some work is not done.
func saysUndone(sentence string) bool {
	said := plain(sentence)
	label, rest, _ := strings.Cut(sentence, ": ")
	switch {
	case rest != "" && (labelsRemainder(label) || opensWith(said, "still open|still to do")):
		return !opensWith(plain(rest), "none|nothing|no|0")
	case strings.HasSuffix(sentence, ":"), has(said, "if|when|unless|nothing|no longer|would|was|were"):
		return false
	case has(said, "commit|committed|push|pushed|merged"): // people do these by hand, unseen
		return false
	}
	return has(said, "still need to|still needs|still have to|still has to|still to be|remains to be|remain to be|yet to be|is still missing|are still missing|"+
		"is not yet implemented|is not implemented yet|isnt implemented yet|are not implemented yet|what remains is|whats left is|i did not get to|i didnt get to") ||
		has(said, "i havent|i have not") && has(said, "yet")
}

// SaysAllDone reports whether a reply opens by saying that all the work is done, and leaves nothing for later.
func SaysAllDone(reply string) bool {
	const opening = 200
	said := plain(reply[:min(len(reply), opening)])
	return has(said, "all done|everything is done|all tasks|all the tasks|all items|all steps|implementation is complete|implementation complete") &&
		!has(said, "not|except|but|apart") && len(Remaining(reply)) == 0
}

// SaysDone reports whether a reply tells of a task, and not as something that is still to come.
func SaysDone(reply, task string) bool {
	var told []string
	isPutOff := false // by a label, under which a list follows
	for _, line := range slices.Concat(paragraphs(reply)...) {
		text := itemText(line)
		if withoutBullet(line) == line && line[0] != ' ' {
			isPutOff = labelsRemainder(text) || opensWith(plain(text), "next|follow up|follow ups")
		}
		if isPutOff || strings.Contains(line, "[ ]") {
			continue
		}
		told = append(told, slices.DeleteFunc(splitSentences(text), putsOff)...)
	}
	return Covers(strings.Join(told, " "), task)
}

func putsOff(sentence string) bool {
	return looksAhead(sentence) ||
		has(plain(sentence), "still|yet|next|later|remains|remaining|pending|left|todo|skipped|havent|didnt|did not|have not|not done|not implemented")
}
