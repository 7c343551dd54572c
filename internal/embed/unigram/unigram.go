// Package unigram owns SentencePiece's Unigram tokenizer, which multilingual models use. It gives
// the tokens that Hugging Face's tokenizers library does, which an end-to-end test checks.
//
// A text is normalised (charmap.go) and split at white space. Each word gets a mark in front, and
// is spelt with those pieces of the vocabulary (vocabulary.go) whose scores have the highest sum.
//
// It is written here because every search is a new process, which has to load a quarter of a
// million pieces first. github.com/sugarme/tokenizer, the pure-Go library that reads the same file
// (read.go), decodes them all into interface values, and cgo would rule out a static binary.
package unigram

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"lore/internal/embed/token"
)

// wordMark stands in a piece for the space before a word.
const wordMark = "▁"

// unknownScore makes a character that no piece spells the last resort. The scores of pieces are
// logarithms of probabilities, and far higher.
const unknownScore = -1000

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	Start, End int32 // the tokens that a model wants around a text

	vocabulary vocabulary
	charmap    charmap
	unknown    int32
	special    []addedToken
	initials   [256]bool // of the special tokens
}

// Size returns the number of tokens in the vocabulary.
func (t *Tokenizer) Size() int { return len(t.vocabulary.pieces) }

// IsUnknown reports whether a token stands for text that the vocabulary cannot spell.
func (t *Tokenizer) IsUnknown(piece token.Token) bool { return piece.ID == t.unknown }

// IsFamiliar reports whether a word is spelt in pieces of some length. Gibberish is spelt letter by letter.
func (t *Tokenizer) IsFamiliar(word string) bool {
	const lettersToAPiece = 2 // few, since a hundred languages share the vocabulary
	const firstOfThreeBytes = 0x800
	letters := 0
	for _, r := range word {
		letters++
		if r >= firstOfThreeBytes { // from here on, a character is mostly a syllable or a word
			letters++
		}
	}
	pieces := 0
	for _, piece := range t.Split(word) {
		if string(t.vocabulary.text(piece.ID)) != wordMark {
			pieces++
		}
	}
	return pieces == 1 || pieces > 1 && letters >= lettersToAPiece*pieces
}

// Split returns the tokens of a text, without Start and End.
func (t *Tokenizer) Split(text string) []token.Token {
	s := splitter{Tokenizer: t, tokens: make([]token.Token, 0, len(text)/4+1)}
	plainFrom := 0
	for at := 0; at < len(text); {
		special, ok := t.specialAt(text[at:])
		if !ok {
			at++
			continue
		}
		s.addText(text[plainFrom:at], plainFrom)
		s.tokens = append(s.tokens, token.Token{ID: special.ID, Word: int32(at)})
		at += len(special.Content)
		plainFrom = at
	}
	s.addText(text[plainFrom:], plainFrom)
	return s.tokens
}

func (t *Tokenizer) specialAt(text string) (addedToken, bool) {
	if t.initials[text[0]] {
		for _, special := range t.special {
			if strings.HasPrefix(text, special.Content) {
				return special, true
			}
		}
	}
	return addedToken{}, false
}

// A splitter is one run of [Tokenizer.Split].
type splitter struct {
	*Tokenizer
	tokens []token.Token

	word    []byte     // normalised, with its mark
	origins []int32    // for each byte of word, where it came from in the text
	best    []spelling // for each length, of so many bytes of word
}

// A spelling is known by its last piece, which leads to the spelling of what comes before.
type spelling struct {
	score     float64
	lastID    int32
	lastStart int32
}

// addText takes text that has no special tokens. Hugging Face normalises a short cluster, such as
// a letter and its accent, as one, and any other a character at a time.
func (s *splitter) addText(text string, at int) {
	const longestCluster = 5 // bytes
	for state := -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if replacement, ok := s.charmap.replace(cluster); ok && len(cluster) <= longestCluster {
			s.addNormalised(replacement, at)
		} else {
			s.addEachCharacter(cluster, at)
		}
		at += len(cluster)
	}
	s.endWord()
}

func (s *splitter) addEachCharacter(cluster string, at int) {
	for _, r := range cluster {
		character := string(r)
		if replacement, ok := s.charmap.replace(character); ok {
			character = replacement
		}
		s.addNormalised(character, at)
	}
}

func (s *splitter) addNormalised(text string, at int) {
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			s.endWord()
		case string(r) == wordMark:
			s.endWord()
			s.extendWord(wordMark, at)
		case len(s.word) == 0:
			s.extendWord(wordMark, at)
			s.extendWord(string(r), at)
		default:
			s.extendWord(string(r), at)
		}
	}
}

func (s *splitter) extendWord(character string, at int) {
	s.word = append(s.word, character...)
	for range len(character) {
		s.origins = append(s.origins, int32(at))
	}
}

// endWord turns the word so far into tokens.
func (s *splitter) endWord() {
	s.findBestSpellings()

	// The spelling is read from its end. Until the second loop, Word is a piece's start in s.word.
	first := len(s.tokens)
	for end := int32(len(s.word)); end > 0; end = s.best[end].lastStart {
		piece := token.Token{ID: s.best[end].lastID, Word: s.best[end].lastStart}
		if last := len(s.tokens) - 1; last >= first && s.IsUnknown(piece) && s.IsUnknown(s.tokens[last]) {
			s.tokens[last] = piece // unknown characters in a row are one token
		} else {
			s.tokens = append(s.tokens, piece)
		}
	}
	pieces := s.tokens[first:]
	slices.Reverse(pieces)
	var wordStart int32
	for i, piece := range pieces {
		if i == 0 || !continuesWord(s.word, int(piece.Word)) {
			wordStart = s.origins[piece.Word]
		}
		pieces[i].Word = wordStart
	}
	s.word, s.origins = s.word[:0], s.origins[:0]
}

// findBestSpellings fills s.best by Viterbi's algorithm: each spelling is extended by every piece that fits.
func (s *splitter) findBestSpellings() {
	s.best = append(s.best[:0], spelling{})
	for range s.word {
		s.best = append(s.best, spelling{score: math.Inf(-1)})
	}
	for start := 0; start < len(s.word); {
		_, firstSize := utf8.DecodeRune(s.word[start:])
		for end := start + firstSize; end <= min(len(s.word), start+max(firstSize, s.vocabulary.longest)); end++ {
			if end < len(s.word) && !utf8.RuneStart(s.word[end]) {
				continue
			}
			if id, ok := s.vocabulary.find(s.word[start:end]); ok {
				s.consider(start, end, id, s.vocabulary.score(id))
			} else if end == start+firstSize {
				s.consider(start, end, s.unknown, unknownScore)
			}
		}
		start += firstSize
	}
}

func (s *splitter) consider(start, end int, id int32, score float64) {
	if sum := s.best[start].score + score; sum > s.best[end].score {
		s.best[end] = spelling{score: sum, lastID: id, lastStart: int32(start)}
	}
}

// continuesWord reports whether a place lies within what a reader would call a word. In a script
// without spaces none does, or a whole paragraph would have one start.
func continuesWord(text []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	isOfWord := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	isUnspaced := unicode.In(after, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	return isOfWord(before) && isOfWord(after) && !isUnspaced
}
