package intent

import (
	"slices"
	"strings"
	"unicode"
)

// A rule is often one clause of a prompt that is about something else: "fix it on a new branch, and
// write the test first". This file picks the clauses that say how to work. It knows only English.

// A Directive is a clause that tells the agent how to work, and not only what to do.
type Directive struct {
	Text       string // a part of the sentence, unchanged
	Terms      []Term
	Reach      Reach
	PointsAway bool // it has a word such as "this", so it reads badly on its own
}

// Topic returns the stem of the part of the work that the directive is about, or "".
func (d Directive) Topic() string {
	if at := slices.IndexFunc(d.Terms, func(t Term) bool { return t.IsTopic }); at >= 0 {
		return d.Terms[at].Stem
	}
	return ""
}

// A Reach is how far beyond the task at hand a directive's wording goes.
type Reach uint8

// The reaches.
const (
	Unstated Reach = iota // it may as well specify one task: "make sure it retries"
	Habitual              // it is worded as habits are: "use", "avoid", "stop doing"
	Standing              // it says that it holds for good: "always", "from now on"
)

// Directives returns the clauses of a typed sentence that say how to work.
func Directives(sentence string) (found []Directive) {
	for i, clause := range Clauses(sentence) {
		if d, isDirective := directiveOf(clause, sentence, i == 0); isDirective {
			found = append(found, d)
		}
	}
	return found
}

func directiveOf(clause, sentence string, opensSentence bool) (d Directive, isDirective bool) {
	const mostWords = 24 // a longer clause describes a task
	text, isAsked := withoutLeadIns(clause)
	text = withoutSignOff(text)
	if text == "" || !unicode.IsLetter([]rune(text)[0]) || strings.Count(text, " ") >= mostWords {
		return d, false
	}
	main, _ := cutCondition(text)
	said := strings.Fields(strings.Trim(plain(main), " ."))
	if len(said) < 2 {
		return d, false
	}
	isOrder := commands(said, isAsked)
	isBan := forbidsByNo(said, opensSentence || isAsked)
	if !isOrder && !isBan && !prescribes(said) {
		return d, false
	}
	whole := plain(clause)
	// In "can you fix it and add a test?", the second clause asks as the first does.
	isRequest := Directs(clause) || isOrder && Directs(sentence)
	if !isRequest || has(whole, passingPhrases) {
		return d, false
	}
	d = Directive{Text: text, Reach: reachOf(whole, said), PointsAway: has(plain(text), pointingWords)}
	constrains := d.Reach != Unstated || Constrains(main) || Constrains(withoutSignOff(clause)) && !opensWith(whole, "actually")
	if !constrains && (!isOrder || isIn(errandVerbs, said[0])) {
		return d, false
	}
	d.Terms = termsOf(text, constrains)
	return d, slices.ContainsFunc(d.Terms, func(t Term) bool { return t.SaysHow })
}

// commands reports whether some words are in the imperative.
func commands(said []string, isAsked bool) bool {
	first, second := said[0], said[1]
	switch {
	case first == "do":
		return !isIn(" i we you they these those ", second)
	case first == "stop":
		return strings.HasSuffix(second, "ing")
	case first == "never", first == "always":
		return !strings.HasSuffix(second, "ed") && (!strings.HasSuffix(second, "s") || strings.HasSuffix(second, "ss"))
	case slices.ContainsFunc(said[1:min(len(said), 4)], func(word string) bool { return isIn(auxiliaries, word) }) && !isAsked && second != "sure":
		return first == "dont" // in "test data is missing", the verb is a noun
	}
	return isVerb(first) || isIn(" dont only instead ", first) || isAsked && !isIn(statementOpenings, first)
}

func isVerb(word string) bool { return isIn(workVerbs, word) || isIn(errandVerbs, word) }

// prescribes reports whether a statement says what should be, as "we never squash" does.
func prescribes(said []string) bool {
	if isIn(questionOpenings, said[0]) {
		return false
	}
	isOurs := said[0] == "we" && (isIn(" use always never only ", said[1]) || said[1] == "dont" && slices.Contains(said, "use")) || said[0] == "lets"
	return isOurs || slices.ContainsFunc(said, func(word string) bool { return isIn(" should shouldnt must mustnt prefer ", word) })
}

// forbidsByNo tells "no emojis" from "no problem". Within a sentence such words mostly report that
// something is missing, unless they name a part of the work.
func forbidsByNo(said []string, standsOut bool) bool {
	const mostWords = 8
	if said[0] != "no" || len(said) > mostWords || isVerb(said[1]) || isIn(wordsAfterPlainNo, said[1]) {
		return false
	}
	if slices.ContainsFunc(said, func(word string) bool { return isIn(auxiliaries, word) || isIn(" yet found ", word) }) {
		return false
	}
	if said[1] == "new" || slices.ContainsFunc(readTerms(said[1]), func(t Term) bool { return t.Kind == Practice }) {
		return true
	}
	// Other languages have the word too, as in "no funciona".
	const shortestPlural = 4
	isPlural := len(said[1]) >= shortestPlural && strings.HasSuffix(said[1], "s")
	return standsOut && (isPlural || slices.ContainsFunc(said, func(word string) bool { return isIn(" in the more any of at or ", word) }))
}

func reachOf(whole string, said []string) Reach {
	switch opening := " . " + strings.Join(said, " ") + " "; {
	case has(whole, standingPhrases):
		return Standing
	case opensWith(opening, habitualOpenings), has(whole, remindingPhrases) && !isIn(errandVerbs, said[0]):
		return Habitual
	}
	return Unstated
}
