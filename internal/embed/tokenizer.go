package embed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/embed/token"
	"lore/internal/embed/unigram"
	"lore/internal/embed/wordpiece"
)

// A splitter is either kind of tokenizer.
type splitter interface {
	Split(text string) []token.Token
	IsUnknown(token.Token) bool  // it stands for text that the vocabulary cannot spell
	IsFamiliar(word string) bool // its pieces are those of a word, and not of gibberish
}

type tokenizer struct {
	splitter
	start, end int32 // the tokens that the model wants around a text
}

// A tokenName is saved as a string, or as an object that holds one.
type tokenName string

func (t *tokenName) UnmarshalJSON(data []byte) error {
	var object struct{ Content string }
	if json.Unmarshal(data, &object) == nil && object.Content != "" {
		*t = tokenName(object.Content)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// tokenizerOptions are what optionsFile says. A Unigram tokenizer takes only Start and End from it.
type tokenizerOptions struct {
	Lowercase    bool      `json:"do_lower_case"`
	StripAccents *bool     `json:"strip_accents"`
	SplitChinese bool      `json:"tokenize_chinese_chars"`
	Unknown      tokenName `json:"unk_token"`
	Start        tokenName `json:"cls_token"`
	End          tokenName `json:"sep_token"`
	Padding      tokenName `json:"pad_token"`
	Mask         tokenName `json:"mask_token"`
}

func (s *settings) readTokenizer(dir string) (tokenizer, error) {
	options := tokenizerOptions{Lowercase: true, SplitChinese: true, Unknown: "[UNK]", Padding: "[PAD]", Mask: "[MASK]"}
	if err := readJSON(dir, optionsFile, &options); err != nil {
		return tokenizer{}, err
	}
	lines, err := readText(dir, vocabularyFile)
	if err != nil {
		return tokenizer{}, err
	}
	if lines != "" {
		lines = strings.TrimRight(strings.ReplaceAll(lines, "\r\n", "\n"), "\n")
		return s.newWordPiece(strings.Split(lines, "\n"), options)
	}
	t, err := s.readUnigram(dir, options)
	if !errors.Is(err, unigram.ErrOtherKind) {
		return t, err
	}
	vocabulary, err := readJSONVocabulary(dir)
	if err != nil {
		return tokenizer{}, err
	}
	return s.newWordPiece(vocabulary, options)
}

func (s *settings) readUnigram(dir string, o tokenizerOptions) (tokenizer, error) {
	content, err := readBytes(dir, tokenizerFile)
	if err != nil {
		return tokenizer{}, err
	}
	if len(content) == 0 {
		return tokenizer{}, fmt.Errorf("it has no %s or %s", vocabularyFile, tokenizerFile)
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	t, err := unigram.Read(content, string(cmp.Or(o.Start, "<s>")), string(cmp.Or(o.End, "</s>")))
	if err != nil {
		return tokenizer{}, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	s.vocabularyHash = xxhash.Sum64(content)
	return tokenizer{splitter: t, start: t.Start, end: t.End}, s.checkVocabularySize(t.Size())
}

func (s *settings) newWordPiece(vocabulary []string, o tokenizerOptions) (tokenizer, error) {
	if err := s.checkVocabularySize(len(vocabulary)); err != nil {
		return tokenizer{}, err
	}
	options := wordpiece.Options{
		Lowercase: o.Lowercase, StripAccents: *cmp.Or(o.StripAccents, &o.Lowercase), SplitChinese: o.SplitChinese,
		Start: string(cmp.Or(o.Start, s.shape.family.start)), End: string(cmp.Or(o.End, s.shape.family.end)),
		Unknown: string(o.Unknown), Special: []string{string(o.Padding), string(o.Mask)},
	}
	t, err := wordpiece.New(vocabulary, options)
	if err != nil {
		return tokenizer{}, err
	}
	s.vocabularyHash = xxhash.Sum64String(fmt.Sprint(options.Lowercase, options.StripAccents, strings.Join(vocabulary, "\n")))
	return tokenizer{splitter: t, start: t.Start, end: t.End}, nil
}

// checkVocabularySize lets a model have spare rows, to round its size up, but not many.
func (s *settings) checkVocabularySize(tokens int) error {
	if rows := s.shape.words; tokens > rows || tokens < rows-rows/100-8 {
		return fmt.Errorf("its vocabulary has %d tokens, where %s calls for %d", tokens, configFile, rows)
	}
	return nil
}

func readJSONVocabulary(dir string) ([]string, error) {
	var saved struct {
		Model *struct {
			Type  string
			Vocab json.RawMessage
		}
	}
	var ids map[string]int
	switch err := readJSON(dir, tokenizerFile, &saved); {
	case err != nil:
		return nil, err
	case saved.Model == nil:
		return nil, fmt.Errorf("it has no %s or %s", vocabularyFile, tokenizerFile)
	case cmp.Or(saved.Model.Type, "WordPiece") != "WordPiece" || json.Unmarshal(saved.Model.Vocab, &ids) != nil:
		return nil, fmt.Errorf("its tokenizer is %s, and lore reads only WordPiece and Unigram", cmp.Or(saved.Model.Type, "of another kind"))
	}
	vocabulary := make([]string, len(ids))
	for piece, id := range ids {
		if id < 0 || id >= len(ids) {
			return nil, fmt.Errorf("%s: the id of %q is out of range", tokenizerFile, piece)
		}
		vocabulary[id] = piece
	}
	return vocabulary, nil
}
