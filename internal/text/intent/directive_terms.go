package intent

import (
	"slices"
	"strings"
	"sync"

	"lore/internal/text/words"
)

// A TermKind says what a word does in a [Directive].
type TermKind uint8

// The kinds.
const (
	Detail   TermKind = iota // any other word that tells something: a tool's name, a convention
	Practice                 // a part of every developer's work: a commit, a test, a ticket
	Manner                   // how it is done: first, short, as a draft
	Wish                     // not a word but all that a clause asks for, such as tests for the change
)

// A Term is a word of a [Directive], spelled as its other forms and its plain synonyms are.
type Term struct {
	Word string // as it was typed, in lower case
	Stem string
	Kind TermKind

	IsRejected bool // it follows "don't" or "instead of"
	IsTopic    bool // it is the part of the work that the clause is about
	IsMeans    bool // it follows "use" or "with"
	IsPlace    bool // it follows "in" or "as"
	IsField    bool // it is a field's name or value: "label: backend"
	SaysHow    bool // without it the clause would be a mere errand
}

// termsOf reads a clause. Where that constrains, anything that it names says how to work.
func termsOf(clause string, constrains, isStanding bool) []Term {
	main, condition := cutCondition(clause)
	terms := readTerms(main)
	markTopic(terms)
	markFields(terms, main)
	turnRound(terms)
	terms = append(terms, readTerms(condition)...)
	hasTopic := slices.ContainsFunc(terms, func(t Term) bool { return t.IsTopic })
	// "Be brief" needs no topic, but "make the button small" is a task.
	isOnlyManner := !slices.ContainsFunc(terms, func(t Term) bool { return t.Kind != Manner || isIn(orderingManners, t.Stem) })
	var distinct []Term
	for _, t := range terms {
		switch {
		case t.IsField, isStanding && constrains:
			t.SaysHow = true
		case t.IsRejected && isIn(errandVerbs, t.Word): // "don't delete" says nothing until it says what
			t.SaysHow = false
		case constrains:
			t.SaysHow = t.SaysHow || t.Kind != Practice || t.IsRejected || t.IsMeans || len(terms) == 1 && !isBareChore(terms)
		default:
			t.SaysHow = t.SaysHow && (hasTopic || isOnlyManner) && !ordersChores(t, terms)
		}
		if !slices.ContainsFunc(distinct, func(had Term) bool { return had.Stem == t.Stem }) {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

// isBareChore reports whether some terms name one step of handing in work, and nothing else.
func isBareChore(terms []Term) bool { return len(terms) == 1 && isIn(chorePractices, terms[0].Stem) }

// ordersChores reports whether a manner only belongs to a chore: "make a new branch", "commit first".
func ordersChores(manner Term, terms []Term) bool {
	namesMore := slices.ContainsFunc(terms, func(t Term) bool { return t.Kind != Manner && !isIn(chorePractices, t.Stem) })
	return manner.Stem == "fresh" || manner.Word == "first" && !namesMore
}

// markTopic marks the head of the first run of practices: in "PR review comments", the comments.
func markTopic(terms []Term) {
	at := topicStart(terms)
	if at < 0 {
		return
	}
	for at+1 < len(terms) && terms[at+1].Kind == Practice && isIn(modifyingPractices, terms[at].Stem) && isIn(modifiedPractices, terms[at+1].Stem) {
		at++
	}
	terms[at].IsTopic = true
}

// topicStart passes over a practice that only leads to another: the push in "push a draft PR", and
// the comment in "use a ticket comment for the plan".
func topicStart(terms []Term) int {
	first := slices.IndexFunc(terms, func(t Term) bool { return t.Kind == Practice })
	for at := first + 1; first >= 0 && at < len(terms); at++ {
		if terms[at].Kind != Practice {
			continue
		}
		previous := terms[at-1]
		isDescribed := at == first+2 && previous.Kind == Manner && !isIn(" first after directly ", previous.Stem) && isIn(chorePractices, terms[first].Stem)
		isPurpose := terms[0].IsMeans && previous.IsMeans && !terms[at].IsMeans && !terms[at].IsPlace
		if isDescribed || isPurpose {
			return at
		}
	}
	return first
}

// turnRound makes "don't write long comments" the same as "keep comments short".
func turnRound(terms []Term) {
	at := slices.IndexFunc(terms, func(t Term) bool { return t.Stem == "long" && t.IsRejected })
	if at < 0 {
		return
	}
	terms[at].Stem, terms[at].Word = "short", "short"
	for i := range terms {
		terms[i].IsRejected = false
	}
}

var compounds = strings.NewReplacer("pull request", "pr", "merge request", "pr", "sub-agent", "subagent", "sub agent", "subagent",
	"change log", "changelog", "type check", "typecheck", "type-check", "typecheck", "instead of", "not", "rather than", "not",
	"new branch", "fresh branch", "feature branch", "fresh branch", "separate branch", "fresh branch", "make sure", "", "as well", "", "no need", "not", "use case", "",
	"don't forget", "", "don’t forget", "", "dont forget", "", "do not forget", "", "the first", "",
	"working documentation", "plan", "working doc", "plan", "working notes", "plan", "design doc ", "plan ", "at first", "")

func readTerms(clause string) (terms []Term) {
	text := compounds.Replace(strings.ToLower(withoutReferences(clause)))
	isRejected, isMeans, isPlace := false, false, false
	for word := range words.Split(text) {
		spelled := apostrophes.Replace(word.Text)
		switch {
		case isIn(rejectingWords, spelled):
			isRejected = !isRejected || spelled != "without" // "never push without asking" wants the asking
			continue
		case spelled == "over" && strings.Contains(text[:word.Start], "prefer"):
			isRejected = true
			continue
		case isIn(" unless until ", spelled):
			isRejected = false
			continue
		case isIn(meansWords, spelled):
			isMeans = true
			continue
		case isIn(placeWords, spelled):
			isMeans, isPlace = false, true
			continue
		case isIn(" to for of on ", spelled):
			isMeans = false
			continue
		case strings.HasPrefix(text[word.End:], ":") && word.End+1 < len(text): // a field to fill in, as in "label: bug"
			isPlace = true
		}
		t, isTerm := termOf(word, isMeans || isPlace)
		if !isTerm {
			continue
		}
		if t.Stem == "test" && (word.Start == 0 || has(plain(text[:word.Start]), "run|rerun|running") || has(plain(text[word.End:]), "pass|passes|passing|green")) {
			t.Stem = "testrun" // to run them first is another rule than to write them first
		}
		t.Word, t.IsRejected, t.IsMeans, t.IsPlace = word.Text, isRejected, isMeans, isPlace
		t.SaysHow = t.Kind == Manner || t.Kind == Detail && (isMeans || isPlace || isRejected)
		terms = append(terms, t)
	}
	return terms
}

// withoutReferences leaves out links, tickets and attached files, which belong to one task.
func withoutReferences(clause string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(clause), func(field string) bool {
		return isReference(field) || strings.HasPrefix(field, "@")
	}), " ")
}

// termOf takes a routine word, such as the name of a tracker, only where it is given as a means or a place.
func termOf(word words.Word, isChosen bool) (t Term, isTerm bool) {
	const acronym = 4 // the stemmer leaves the plural of one so short as it is
	if listed, isListed := listedTerms().manners[word.Text]; isListed {
		return listed, true
	}
	stem := word.Term()
	if listed, isListed := listedTerms().byStem[stem]; isListed {
		return listed, listed.Stem != ""
	}
	if listed, isTypo := listedTerms().nearlySpelled(word.Text); isTypo {
		return listed, true
	}
	if len(stem) <= acronym && !strings.HasSuffix(stem, "ss") {
		stem = strings.TrimSuffix(stem, "s")
	}
	class := classOf(word)
	return Term{Stem: stem}, class == specific || class == chore || class == routine && isChosen && word.IsTelling()
}

type termLists struct {
	manners map[string]Term
	byStem  map[string]Term // a light word's is empty
	long    []Term          // those whose Word is too long to be one letter from another by chance
}

// nearlySpelled returns the listed term of which a word is a slip of the finger.
func (lists termLists) nearlySpelled(word string) (Term, bool) {
	for _, t := range lists.long {
		if differsByOneLetter(word, t.Word) {
			return t, true
		}
	}
	return Term{}, false
}

// differsByOneLetter reports whether one was added, dropped or replaced.
func differsByOneLetter(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1
}

var listedTerms = sync.OnceValue(func() termLists {
	lists := termLists{manners: map[string]Term{}, byStem: map[string]Term{}}
	for word := range words.Split(lightWords) {
		lists.byStem[word.Term()] = Term{}
	}
	for synonyms := range strings.FieldsSeq(practiceWords) {
		first, _, _ := strings.Cut(synonyms, "/")
		for word := range words.Split(synonyms) {
			lists.byStem[word.Term()] = Term{Stem: first, Kind: Practice}
			lists.long = append(lists.long, Term{Word: word.Text, Stem: first, Kind: Practice})
		}
	}
	for synonyms := range strings.FieldsSeq(mannerWords) {
		first, _, _ := strings.Cut(synonyms, "/")
		for word := range words.Split(synonyms) {
			lists.manners[word.Text] = Term{Stem: first, Kind: Manner}
			lists.long = append(lists.long, Term{Word: word.Text, Stem: first, Kind: Manner})
		}
	}
	const leastLetters = 10
	lists.long = slices.DeleteFunc(lists.long, func(t Term) bool { return len(t.Word) < leastLetters })
	return lists
})
