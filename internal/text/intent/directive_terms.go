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
)

// A Term is a word of a [Directive], spelled as its other forms and its plain synonyms are.
type Term struct {
	Word string // as it was typed, in lower case
	Stem string
	Kind TermKind

	IsRejected bool // it follows "don't" or "instead of"
	IsTopic    bool // it is the part of the work that the clause is about
	IsMeans    bool // it follows "use" or "with"
	SaysHow    bool // without it the clause would be a mere errand
}

// termsOf reads a clause. Where that constrains, anything that it names says how to work.
func termsOf(clause string, constrains bool) []Term {
	main, condition := cutCondition(clause)
	terms := readTerms(main)
	markTopic(terms)
	turnRound(terms)
	terms = append(terms, readTerms(condition)...)
	hasTopic := slices.ContainsFunc(terms, func(t Term) bool { return t.IsTopic })
	// "Be brief" needs no topic, but "make the button small" is a task.
	isOnlyManner := !slices.ContainsFunc(terms, func(t Term) bool { return t.Kind != Manner || isIn(orderingManners, t.Stem) })
	isStanding := has(plain(clause), standingPhrases)
	var distinct []Term
	for _, t := range terms {
		if constrains {
			t.SaysHow = t.SaysHow || t.Kind != Practice || t.IsRejected || t.IsMeans || len(terms) == 1 || isStanding
		} else {
			t.SaysHow = t.SaysHow && (hasTopic || isOnlyManner)
		}
		if !slices.ContainsFunc(distinct, func(had Term) bool { return had.Stem == t.Stem }) {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

// markTopic marks the head of the first run of practices: in "PR review comments", the comments.
func markTopic(terms []Term) {
	at := slices.IndexFunc(terms, func(t Term) bool { return t.Kind == Practice })
	if at < 0 {
		return
	}
	for at+1 < len(terms) && terms[at+1].Kind == Practice && isIn(modifyingPractices, terms[at].Stem) && isIn(modifiedPractices, terms[at+1].Stem) {
		at++
	}
	terms[at].IsTopic = true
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
	"don't forget", "", "don’t forget", "", "dont forget", "", "do not forget", "", "the first", "", "at first", "")

func readTerms(clause string) (terms []Term) {
	text := compounds.Replace(strings.ToLower(withoutReferences(clause)))
	isRejected, isMeans, isPlace := false, false, false
	for word := range words.Split(text) {
		spelled := apostrophes.Replace(word.Text)
		switch {
		case isIn(rejectingWords, spelled):
			isRejected = !isRejected || spelled != "without" // "never push without asking" wants the asking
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
		t, isTerm := termOf(word)
		if !isTerm {
			continue
		}
		if t.Stem == "test" && (word.Start == 0 || has(plain(text[:word.Start]), "run|rerun|running") || has(plain(text[word.End:]), "pass|passes|passing|green")) {
			t.Stem = "testrun" // to run them first is another rule than to write them first
		}
		t.Word, t.IsRejected, t.IsMeans = word.Text, isRejected, isMeans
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

func termOf(word words.Word) (t Term, isTerm bool) {
	const acronym = 4 // the stemmer leaves the plural of one so short as it is
	if listed, isListed := listedTerms().manners[word.Text]; isListed {
		return listed, true
	}
	stem := word.Term()
	if listed, isListed := listedTerms().byStem[stem]; isListed {
		return listed, listed.Stem != ""
	}
	if len(stem) <= acronym && !strings.HasSuffix(stem, "ss") {
		stem = strings.TrimSuffix(stem, "s")
	}
	class := classOf(word)
	return Term{Stem: stem}, class == specific || class == chore
}

type termLists struct {
	manners map[string]Term
	byStem  map[string]Term // a light word's is empty
}

var listedTerms = sync.OnceValue(func() termLists {
	lists := termLists{map[string]Term{}, map[string]Term{}}
	for word := range words.Split(lightWords) {
		lists.byStem[word.Term()] = Term{}
	}
	for synonyms := range strings.FieldsSeq(practiceWords) {
		first, _, _ := strings.Cut(synonyms, "/")
		for word := range words.Split(synonyms) {
			lists.byStem[word.Term()] = Term{Stem: first, Kind: Practice}
		}
	}
	for synonyms := range strings.FieldsSeq(mannerWords) {
		first, _, _ := strings.Cut(synonyms, "/")
		for word := range words.Split(synonyms) {
			lists.manners[word.Text] = Term{Stem: first, Kind: Manner}
		}
	}
	return lists
})
