package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lore/internal/index/fulltext"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// The index stems every word in Latin letters as English, since a word does not say its
// language. The endings of German, Spanish and the rest are dealt with here.
//
// The terms that begin like a word's stem may be its other forms. A term has lost its accents
// and perhaps an ending, so a few messages that have it are read. They show how it is spelt, and
// in which language. It counts as the word if that language's stemmer gives both one stem.
// An English message never lends a form, and an English word never looks for one.

const (
	mostInflectedWords = 12 // of a query
	mostPossibleForms  = 32 // of a word
	messagesSampled    = 5  // for a term
	shortestStem       = 3
)

// addOtherEndings lets each word of a query that is not English match its other forms.
func (s *search) addOtherEndings() error {
	q := &s.query
	if q.language.IsEnglish {
		return nil
	}
	var spoken []*words.Language
	tried := 0
	for _, c := range q.clauses {
		if !c.mayBeInflected() || tried == mostInflectedWords {
			continue
		}
		tried++
		languages, err := s.languagesOf(c)
		if err != nil {
			return err
		}
		forms, formLanguages, err := s.otherForms(c.typed, languages)
		if err != nil {
			return err
		}
		if len(languages) < len(words.Languages()) {
			spoken = append(spoken, languages...)
		}
		spoken = append(spoken, formLanguages...)
		if err := s.addTerms(c, forms); err != nil {
			return err
		}
	}
	// "die Verbindung" does not tell its language, but the messages with Verbindung did.
	q.dropStopWords(spoken)
	return nil
}

func (c *clause) mayBeInflected() bool {
	if !c.isPlain || c.isStop || len(c.parts[0].word) < shortestStem {
		return false
	}
	isIdentifier := len(words.Word{Text: c.typed}.Terms(nil)) > 1
	return !isIdentifier && !strings.ContainsFunc(c.parts[0].word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
}

// addTerms lets more terms count as a clause's only word.
func (s *search) addTerms(c *clause, terms []string) error {
	p := &c.parts[0]
	terms = slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(p.terms, term) })
	if len(terms) == 0 {
		return nil
	}
	p.terms = append(p.terms, terms...)
	return s.match(c)
}

// languagesOf returns the languages that a word may be in: the query's, or else those of the
// messages that have it. It returns none for an English word, and all if nothing tells.
func (s *search) languagesOf(c *clause) ([]*words.Language, error) {
	if told := s.query.language.Others; told != nil {
		return told, nil
	}
	if hasAccents := utf8.RuneCountInString(c.typed) < len(c.typed); hasAccents || len(c.postings) == 0 {
		return words.Languages(), nil
	}
	texts, err := s.sampleProse(c.postings)
	if err != nil {
		return nil, err
	}
	var found []*words.Language
	english, other := 0, 0
	for _, text := range texts {
		switch guess := words.GuessLanguage(text); {
		case guess.IsEnglish:
			english++
		case guess.Others != nil:
			other++
			found = append(found, guess.Others...)
		}
	}
	if other <= english {
		return nil, nil
	}
	return slices.DeleteFunc(words.Languages(), func(l *words.Language) bool { return !slices.Contains(found, l) }), nil
}

// otherForms returns the terms that are forms of a word in any of the languages, and in which.
func (s *search) otherForms(word string, languages []*words.Language) (forms []string, in []*words.Language, err error) {
	terms, err := s.possibleForms(word, languages)
	if err != nil {
		return nil, nil, err
	}
	for _, term := range terms {
		language, err := s.languageJoining(word, term, languages)
		if err != nil {
			return nil, nil, err
		}
		if language != nil {
			forms = append(forms, term)
			in = append(in, language)
		}
	}
	return forms, in, nil
}

// possibleForms returns the terms that begin like a stem of the word, those most like it first.
func (s *search) possibleForms(word string, languages []*words.Language) ([]string, error) {
	folded := words.Fold(word)
	var stems []string
	for _, l := range languages {
		stems = append(stems, l.Stems(word)...)
	}
	stems = slices.DeleteFunc(stems, func(stem string) bool { return len(stem) < shortestStem })
	if len(stems) == 0 {
		return nil, nil
	}
	terms, err := s.index.Terms(folded[:shortestStem], func(bytes []byte) bool {
		term := string(bytes)
		return !hasDigit(term) && slices.ContainsFunc(stems, func(stem string) bool { return mayHaveStem(term, stem) })
	})
	slices.SortStableFunc(terms, func(a, b string) int {
		return cmp.Or(cmp.Compare(sharedLength(b, folded), sharedLength(a, folded)), cmp.Compare(len(a), len(b)))
	})
	return terms[:min(len(terms), mostPossibleForms)], err
}

// mayHaveStem allows for a stemmer having changed the last letter of either, and for the
// English one having cut the term shorter than the stem, as it does Swedish anslutning.
func mayHaveStem(term, stem string) bool {
	const longestEnding, longestEnglishEnding = 12, 5
	if len(term) > len(stem)+longestEnding || len(term) < len(stem)-longestEnglishEnding {
		return false
	}
	return sharedLength(term, stem) >= min(len(term), len(stem))-1
}

func sharedLength(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// languageJoining returns the language in which a term is a form of the word, or nil.
func (s *search) languageJoining(word, term string, languages []*words.Language) (*words.Language, error) {
	postings, err := s.index.Postings(term)
	if err != nil {
		return nil, err
	}
	texts, err := s.sampleProse(postings)
	if err != nil {
		return nil, err
	}
	for _, text := range texts {
		guess := words.GuessLanguage(text)
		if guess.IsEnglish {
			continue
		}
		for _, l := range languages {
			// Where the query told its language, a message need not.
			if s.query.language.Others == nil && !slices.Contains(guess.Others, l) {
				continue
			}
			stems := l.Stems(word)
			if slices.ContainsFunc(l.Stems(spellingIn(text, term)), func(stem string) bool { return slices.Contains(stems, stem) }) {
				return l, nil
			}
		}
	}
	return nil, nil
}

// sampleProse returns the texts of a few of the documents, spread over the history. It passes
// over what tools printed, which is mostly code.
func (s *search) sampleProse(postings []fulltext.Posting) (texts []string, err error) {
	const mostPassedOver = 20
	step := max(1, (len(postings)+messagesSampled-1)/messagesSampled)
	for share := range slices.Chunk(postings, step) {
		i := slices.IndexFunc(share[:min(len(share), mostPassedOver)], func(p fulltext.Posting) bool {
			doc := s.index.Doc(p.Doc)
			return isWritten(&doc) || transcript.Type(doc.Type).IsProse()
		})
		if i < 0 {
			continue
		}
		text, err := s.startOf(share[i].Doc, longestRead)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}
