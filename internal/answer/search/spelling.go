package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lore/internal/text/words"
)

// alternatives returns the terms that complete a word or, if there are none, that are
// spelt nearly like it, with how the commonest of them are written.
func (s *search) alternatives(word, term string) (terms, spellings []string, err error) {
	for _, propose := range []func(word, term string) ([]string, error){s.completions, s.nearSpellings, s.otherSlips} {
		if terms, err = propose(word, term); err != nil {
			return nil, nil, err
		}
		if terms, spellings, err = s.commonest(terms); err != nil || len(terms) > 0 {
			return terms, spellings, err
		}
	}
	return nil, nil, nil
}

func (s *search) completions(word, _ string) ([]string, error) {
	// A number is not the start of a longer one, unless it is long enough for a commit.
	const shortest, shortestHash = 3, 7
	if length := utf8.RuneCountInString(word); length < shortest || length < shortestHash && hasDigit(word) {
		return nil, nil
	}
	terms, err := s.index.Terms(word, func(term []byte) bool {
		return !hasDigit(word) || strings.Trim(string(term), "0123456789abcdef") == ""
	})
	// Terms are stems, so "configurat" is already longer than the term it is heading for.
	for ending := range strings.FieldsSeq("e d g l n t y ce ng nt on ty ion") {
		if term := (words.Word{Text: word + ending}).Term(); len(term) < len(word) && len(term) > shortest {
			terms = append(terms, term)
		}
	}
	return terms, err
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// allowedEdits is 0 for a short word or one with a digit, whose neighbours mean
// something else.
func allowedEdits(word string) int {
	switch length := utf8.RuneCountInString(word); {
	case length < 5 || length > 40 || hasDigit(word):
		return 0
	case length < 10:
		return 1
	}
	return 2
}

// nearSpellings returns the nearest terms that start with the same letter.
func (s *search) nearSpellings(word, term string) ([]string, error) {
	limit := allowedEdits(word)
	if limit == 0 {
		return nil, nil
	}
	var editor editDistance
	typed, stemmed := []rune(word), []rune(term)
	distance := func(other string) int {
		const shortestStem = 5 // a shorter one is a letter away from many others
		if len(stemmed) < shortestStem {
			return editor.between(typed, other, limit)
		}
		return min(editor.between(typed, other, limit), editor.between(stemmed, other, limit))
	}
	terms, err := s.index.Terms(string(typed[:1]), func(other []byte) bool {
		return len(other) >= len(term)-2*limit && len(other) <= len(word)+2*limit && len(other) > 3 && distance(string(other)) <= limit
	})
	if len(terms) == 0 {
		return nil, err
	}
	nearest := distance(slices.MinFunc(terms, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) }))
	return slices.DeleteFunc(terms, func(other string) bool { return distance(other) > nearest }), err
}

// otherSlips returns the words that differ by one slip in the first letter, or by two letters that were
// swapped so that the ending has another stem.
func (s *search) otherSlips(word, _ string) (terms []string, _ error) {
	const shortest = 7
	typed := []rune(word)
	if len(typed) < shortest || allowedEdits(word) == 0 {
		return nil, nil
	}
	guesses := []string{string(typed[1:])}
	for i := range len(typed) - 1 {
		guesses = append(guesses, string(typed[:i])+string(typed[i+1])+string(typed[i])+string(typed[i+2:]))
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		guesses = append(guesses, string(letter)+word, string(letter)+string(typed[1:]))
	}
	for _, guess := range guesses {
		terms = append(terms, words.Word{Text: guess}.Term())
	}
	return terms, nil
}

// commonest keeps the terms that the most documents hold.
func (s *search) commonest(terms []string) (kept, spellings []string, err error) {
	const considered, most, named = 64, 12, 3
	slices.SortFunc(terms, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) })
	terms = slices.Compact(terms)
	docs, example := map[string]int{}, map[string]uint32{}
	for _, term := range terms[:min(len(terms), considered)] {
		postings, err := s.index.Postings(term)
		if err != nil {
			return nil, nil, err
		}
		if s.anyInScope(postings) {
			kept = append(kept, term)
			docs[term] = len(postings)
			example[term] = postings[0].Doc
		}
	}
	slices.SortStableFunc(kept, func(a, b string) int { return cmp.Compare(docs[b], docs[a]) })
	kept = kept[:min(len(kept), most)]
	for _, term := range kept[:min(len(kept), named)] {
		text, err := s.textOf(example[term])
		if err != nil {
			return nil, nil, err
		}
		if spelling := spellingIn(text, term); !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	return kept, spellings, nil
}

// spellingIn returns the word of text that gave the term.
func spellingIn(text, term string) string {
	within := term
	var terms []string
	for word := range words.Split(text) {
		terms = word.Terms(terms[:0])
		if i := slices.Index(terms, term); i == 0 {
			return strings.ToLower(word.Text)
		} else if i > 0 {
			within = word.Text
		}
	}
	return within
}

// editDistance counts insertions, deletions, changes and swaps of neighbours. It keeps
// its rows, because it is run on thousands of terms.
type editDistance struct{ twoBack, previous, current []int }

// between returns limit+1 for any distance over limit.
func (e *editDistance) between(a []rune, b string, limit int) int {
	if len(e.current) <= len(a) {
		e.twoBack, e.previous, e.current = make([]int, len(a)+1), make([]int, len(a)+1), make([]int, len(a)+1)
	}
	for i := range e.current {
		e.current[i] = i
	}
	row, last := 0, rune(0)
	for _, r := range b {
		row++
		e.twoBack, e.previous, e.current = e.previous, e.current, e.twoBack
		e.current[0] = row
		for i := 1; i <= len(a); i++ {
			change := e.previous[i-1]
			if a[i-1] != r {
				change++
			}
			e.current[i] = min(change, e.previous[i]+1, e.current[i-1]+1)
			if row > 1 && i > 1 && a[i-1] == last && a[i-2] == r {
				e.current[i] = min(e.current[i], e.twoBack[i-2]+1)
			}
		}
		last = r
		if slices.Min(e.current[:len(a)+1]) > limit {
			return limit + 1
		}
	}
	return min(e.current[len(a)], limit+1)
}
