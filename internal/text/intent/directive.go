package intent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A rule is often one clause of a prompt that is about something else: "fix it on a new branch, and
// write the test first". This file picks the clauses that say how to work. It knows only English.

// A Directive is a clause that tells the agent how to work, and not only what to do.
type Directive struct {
	Text  string // a part of the sentence, unchanged
	Terms []Term
	Reach Reach

	IsHint     bool // it only implies the request, as "did you add tests?" does
	PointsAway bool // it has a word such as "this", so it reads badly on its own
	IsGeneral  bool // on its own it reads as a rule, and not as an order to act now
}

// IsWish reports whether the directive asks for a [Wish].
func (d Directive) IsWish() bool { return d.Terms[0].Kind == Wish }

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
	Unstated  Reach = iota // it may as well specify one task: "make sure it retries"
	Habitual               // it is worded as habits are: "use", "stick to"
	Insistent              // it corrects, reminds or states a preference: "don't", "remember to", "I'd prefer"
	Standing               // it says that it holds for good: "always", "from now on"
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

// A reading is a clause, taken apart.
type reading struct {
	clause, sentence string
	opensSentence    bool

	text    string   // without its lead-ins and its sign-off
	main    string   // that without its condition
	said    []string // the words of main
	whole   string   // the clause as [plain] has it
	isAsked bool     // a lead-in such as "can you" came before the text
}

func directiveOf(clause, sentence string, opensSentence bool) (d Directive, isDirective bool) {
	const mostWords = 24 // a longer clause describes a task
	r := reading{clause: clause, sentence: sentence, opensSentence: opensSentence}
	r.text, r.isAsked = withoutLeadIns(clause)
	r.text = withoutSignOff(r.text)
	if first, _ := utf8.DecodeRuneInString(r.text); !unicode.IsLetter(first) || strings.Count(r.text, " ") >= mostWords {
		return d, false
	}
	r.main, _ = cutCondition(r.text)
	r.said = strings.Fields(strings.Trim(plain(r.main), " ."))
	if len(r.said) < 2 {
		return d, false
	}
	r.whole = plain(clause)
	d.Terms, d.IsHint = r.terms()
	if !slices.ContainsFunc(d.Terms, func(t Term) bool { return t.SaysHow }) || has(r.whole, passingPhrases) {
		return d, false
	}
	d.Text, d.Reach = r.text, r.reach()
	worded := plain(r.text)
	d.PointsAway = has(strings.Replace(worded, " keep it ", " ", 1), pointingWords)
	d.IsGeneral = opensWith(worded, generalOpenings) || has(worded, generalPhrases)
	// "Don't push" and "don't use it here" correct only the moment.
	if d.Reach == Insistent && !d.IsWish() && (isBareChore(d.Terms) || has(worded, localWords)) {
		d.Reach = Habitual
	}
	return d, true
}

// terms returns those of what the clause asks for, or hints at.
func (r *reading) terms() (terms []Term, isHint bool) {
	isOrder := commands(r.said, r.isAsked)
	isRequest := r.isRequest(isOrder)
	asks := isQuestion(r.clause) || isIn(questionOpenings, r.said[0]) && !isOrder
	if stem, isStated := wishOf(r.said, asks); stem != "" {
		return []Term{{Stem: stem, Kind: Wish, SaysHow: true}}, !isRequest || !isStated
	}
	if isRequest {
		reach := r.reach()
		constrains := reach != Unstated || Constrains(r.main) || Constrains(withoutSignOff(r.clause)) && !opensWith(r.whole, "actually")
		if constrains || isOrder && !isIn(errandVerbs, r.said[0]) {
			return termsOf(r.text, constrains, reach == Standing), false
		}
	}
	if request := impliedRequest(r.text, r.whole, r.said); request != "" {
		return termsOf(request, true, false), true
	}
	return nil, false
}

func (r *reading) isRequest(isOrder bool) bool {
	if !isOrder && !r.forbidsByNo() && !prescribes(r.said) {
		return false
	}
	// In "can you fix it and add a test?", the second clause asks as the first does.
	return Directs(r.clause) || isOrder && (r.isAsked || Directs(r.sentence))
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
	if isIn(questionOpenings, said[0]) || isIn(" it that they ", said[0]) {
		return false
	}
	isOurs := said[0] == "we" && (isIn(" use always never only ", said[1]) || said[1] == "dont" && slices.Contains(said, "use")) || said[0] == "lets"
	isPreferred := said[0] == "id" && said[1] == "rather"
	return isOurs || isPreferred || hasAny(said, " should shouldnt must mustnt prefer ")
}

// forbidsByNo tells "no emojis" from "no problem". Within a sentence such words mostly report that
// something is missing, unless they name a part of the work.
func (r *reading) forbidsByNo() bool {
	const mostWords = 8
	said := r.said
	if said[0] != "no" || len(said) > mostWords || isVerb(said[1]) || isIn(wordsAfterPlainNo, said[1]) {
		return false
	}
	if slices.ContainsFunc(said, func(word string) bool { return isIn(auxiliaries, word) || isIn(" yet found ", word) }) {
		return false
	}
	last := said[len(said)-1]
	isPast := last == "ran" || strings.HasSuffix(last, "ed") && !isIn(" needed required allowed ", last)
	if isPast {
		return false
	}
	if said[1] == "new" || has(r.whole, "please") || slices.ContainsFunc(readTerms(said[1]), func(t Term) bool { return t.Kind == Practice }) {
		return true
	}
	// Other languages have the word too, as in "no funciona".
	const shortestPlural = 4
	isPlural := len(said[1]) >= shortestPlural && strings.HasSuffix(said[1], "s")
	standsOut := r.opensSentence || r.isAsked
	return standsOut && (isPlural || slices.ContainsFunc(said, func(word string) bool { return isIn(" in the more any of at or ", word) }))
}

func (r *reading) reach() Reach {
	opening := " . " + strings.Join(r.said, " ") + " "
	isReminder := has(r.whole, remindingPhrases) && !isIn(errandVerbs, r.said[0])
	isChoice := opensWith(opening, choosingOpenings)
	isCorrection := opensWith(opening, insistentOpenings) || isChoice && has(r.whole, "not|instead of|rather than")
	isNo := r.said[0] == "no" // without "please", it may still be a report
	switch {
	case r.specifies():
		return Unstated
	case has(r.whole, standingPhrases):
		return Standing
	case isReminder, isCorrection, isNo && has(r.whole, "please"):
		return Insistent
	case isChoice, isNo, has(r.whole, "every") && !isIn(errandVerbs, r.said[0]):
		return Habitual
	}
	return Unstated
}

// specifies tells "the footer should always be visible", which is about the product, from "commits
// should always be signed".
func (r *reading) specifies() bool {
	at := slices.IndexFunc(r.said, func(word string) bool { return word == "should" || word == "must" })
	if at < 1 || hasAny(r.said[:at], " i we you always never ") {
		return false
	}
	subject := readTerms(strings.Join(r.said[:at], " "))
	return !slices.ContainsFunc(subject, func(t Term) bool { return t.Kind == Practice })
}
