// Package wordpiece owns BERT's tokenizer. It gives the tokens that Hugging Face's
// tokenizers library does, which an end-to-end test checks.
package wordpiece

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"lore/internal/embed/token"
)

// Options are a model's choices.
type Options struct {
	Lowercase, StripAccents, SplitChinese bool

	Unknown, Start, End string
	Special             []string // other tokens that stand for themselves in text
}

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	Start, End int32 // the tokens that a model wants around a text

	options  Options
	ids      map[string]int32
	unknown  int32
	initials [256]bool // of the special tokens
}

const (
	continuation = "##"
	longestWord  = 100 // characters
)

// New returns the tokenizer of a vocabulary, in which a token's index is its id.
func New(vocabulary []string, options Options) (*Tokenizer, error) {
	t := &Tokenizer{options: options, ids: make(map[string]int32, len(vocabulary))}
	for id, token := range vocabulary {
		t.ids[token] = int32(id)
	}
	needed := []string{options.Unknown, options.Start, options.End}
	t.options.Special = nil
	for i, token := range append(needed, options.Special...) {
		if _, ok := t.ids[token]; ok && token != "" {
			t.options.Special = append(t.options.Special, token)
			t.initials[token[0]] = true
		} else if i < len(needed) {
			return nil, fmt.Errorf("the vocabulary has no %q", token)
		}
	}
	t.unknown, t.Start, t.End = t.ids[options.Unknown], t.ids[options.Start], t.ids[options.End]
	return t, nil
}

// Split returns the tokens of a text, without Start and End.
func (t *Tokenizer) Split(text string) []token.Token {
	s := splitter{Tokenizer: t, tokens: make([]token.Token, 0, len(text)/4+1)}
	for at := 0; at < len(text); {
		if special := t.specialAt(text[at:]); special != "" {
			s.endWord()
			s.tokens = append(s.tokens, token.Token{ID: t.ids[special], Word: int32(at)})
			at += len(special)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		s.add(r, text[at:at+size], at)
		at += size
	}
	s.endWord()
	return s.tokens
}

func (t *Tokenizer) specialAt(text string) string {
	if t.initials[text[0]] {
		for _, special := range t.options.Special {
			if strings.HasPrefix(text, special) {
				return special
			}
		}
	}
	return ""
}

// IsUnknown reports whether a token stands for text that the vocabulary cannot spell.
func (t *Tokenizer) IsUnknown(piece token.Token) bool { return piece.ID == t.unknown }

// IsFamiliar reports whether the vocabulary has a word whole, or as a stem and an ending.
func (t *Tokenizer) IsFamiliar(word string) bool {
	const lettersToAPiece = 4
	tokens := t.Split(word)
	isWhole := len(tokens) < 2 || tokens[0].Word != tokens[1].Word
	return len(tokens) > 0 && (isWhole || len(word) >= lettersToAPiece*len(tokens))
}

type splitter struct {
	*Tokenizer
	tokens    []token.Token
	word, key []byte
	start     int
}

func (s *splitter) add(r rune, encoded string, at int) {
	switch {
	case r > ' ' && r < unicode.MaxASCII:
		s.addPlain(r, at)
	case r == '\t' || r == '\n' || r == '\r':
		s.endWord()
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
	case unicode.IsSpace(r):
		s.endWord()
	case s.options.SplitChinese && isChinese(r):
		s.endWord()
		s.addAccented(r, encoded, at)
		s.endWord()
	default:
		s.addAccented(r, encoded, at)
	}
}

func (s *splitter) addAccented(r rune, encoded string, at int) {
	if !s.options.StripAccents {
		s.addPlain(r, at)
		return
	}
	for _, part := range norm.NFD.String(encoded) {
		if !unicode.Is(unicode.Mn, part) {
			s.addPlain(part, at)
		}
	}
}

func (s *splitter) addPlain(r rune, at int) {
	isPunctuation := unicode.IsPunct(r) || r < unicode.MaxASCII && unicode.IsSymbol(r)
	if isPunctuation {
		s.endWord()
	}
	if len(s.word) == 0 {
		s.start = at
	}
	if s.options.Lowercase {
		r = unicode.ToLower(r)
	}
	if len(s.word) <= longestWord*utf8.UTFMax { // beyond that it is too long already
		s.word = utf8.AppendRune(s.word, r)
	}
	if isPunctuation {
		s.endWord()
	}
}

// endWord spells the word by the longest piece at each step. If that fails, all of it is unknown.
func (s *splitter) endWord() {
	word, before := s.word, len(s.tokens)
	s.word = s.word[:0]
	isSpelt := utf8.RuneCount(word) <= longestWord
	for prefix := ""; len(word) > 0 && isSpelt; prefix = continuation {
		s.key = append(append(s.key[:0], prefix...), word...)
		isSpelt = false
		for size := len(word); size > 0 && !isSpelt; size-- {
			if id, ok := s.ids[string(s.key[:len(prefix)+size])]; ok {
				s.tokens = append(s.tokens, token.Token{ID: id, Word: int32(s.start)})
				word = word[size:]
				isSpelt = true
			}
		}
	}
	if !isSpelt {
		s.tokens = append(s.tokens[:before], token.Token{ID: s.unknown, Word: int32(s.start)})
	}
}

func isChinese(r rune) bool {
	for _, block := range [...][2]rune{
		{0x4E00, 0x9FFF}, {0x3400, 0x4DBF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
	} {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
