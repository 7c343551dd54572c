package unigram

import (
	"encoding/json"
	"errors"
	"fmt"

	"lore/internal/text/jsonscan"
)

// ErrOtherKind is returned for a file that holds some other tokenizer.
var ErrOtherKind = errors.New("it is not a Unigram tokenizer")

// An addedToken stands for itself wherever it is in a text.
type addedToken struct {
	ID      int32
	Content string
}

// A step is a normaliser or a pre-tokenizer, or a sequence of them.
type step struct {
	Type          string
	Normalizers   []step
	Pretokenizers []step
	Charmap       []byte `json:"precompiled_charsmap"`
	Pattern       struct{ Regex string }
	Replacement   string
}

// Read returns the tokenizer in the content of a tokenizer.json. start and end name the tokens
// that the model wants around a text.
func Read(content []byte, start, end string) (*Tokenizer, error) {
	t := &Tokenizer{unknown: -1}
	var added, normalizer, pretokenizer []byte
	isUnigram := false
	file := jsonscan.New(content)
	for key := range file.Fields() {
		switch string(key) {
		case "added_tokens":
			added = file.Raw()
		case "normalizer":
			normalizer = file.Raw()
		case "pre_tokenizer":
			pretokenizer = file.Raw()
		case "model":
			isUnigram = t.readModel(file, len(content))
		}
	}
	if err := file.Finish(); err != nil {
		return nil, err
	}
	if !isUnigram {
		return nil, ErrOtherKind
	}
	if !t.has(t.unknown) {
		return nil, errors.New("it has no token for unknown text")
	}
	for _, steps := range [][]byte{normalizer, pretokenizer} {
		if err := t.readSteps(steps); err != nil {
			return nil, err
		}
	}
	if err := t.readAddedTokens(added); err != nil {
		return nil, err
	}
	var hasStart, hasEnd bool
	t.Start, hasStart = t.vocabulary.find([]byte(start))
	t.End, hasEnd = t.vocabulary.find([]byte(end))
	if !hasStart || !hasEnd {
		return nil, fmt.Errorf("the vocabulary lacks %q or %q", start, end)
	}
	return t, nil
}

func (t *Tokenizer) has(id int32) bool { return id >= 0 && int(id) < t.Size() }

// readModel goes by the vocabulary's form, since older files name no type. Only Unigram's is a list.
func (t *Tokenizer) readModel(file *jsonscan.Scanner, size int) (isUnigram bool) {
	for key := range file.Fields() {
		switch {
		case string(key) == "vocab" && file.Peek() == '[':
			t.vocabulary = readVocabulary(file, size)
			isUnigram = true
		case string(key) == "unk_id" && file.Peek() != 'n': // null
			t.unknown = int32(file.Count())
		}
	}
	return isUnigram
}

func (t *Tokenizer) readSteps(saved []byte) error {
	if saved == nil {
		return nil
	}
	var s step
	if err := json.Unmarshal(saved, &s); err != nil {
		return err
	}
	return t.addStep(s)
}

// addStep refuses what would give other tokens than [Tokenizer.Split] does. Files have several
// ways to say that white space only parts words, which differ at most in a space at a text's end.
func (t *Tokenizer) addStep(s step) (err error) {
	switch {
	case s.Type == "", s.Type == "WhitespaceSplit", s.Type == "Strip":
	case s.Type == "Replace" && s.Pattern.Regex == " {2,}":
	case s.Type == "Metaspace" && s.Replacement == wordMark:
	case s.Type == "Precompiled":
		t.charmap, err = parseCharmap(s.Charmap)
	case s.Type == "Sequence":
		for _, part := range append(s.Normalizers, s.Pretokenizers...) {
			if err := t.addStep(part); err != nil {
				return err
			}
		}
	default:
		err = fmt.Errorf("it has a %s step, which lore does not run", s.Type)
	}
	return err
}

func (t *Tokenizer) readAddedTokens(saved []byte) error {
	if saved == nil {
		return nil
	}
	if err := json.Unmarshal(saved, &t.special); err != nil {
		return err
	}
	for _, special := range t.special {
		if special.Content == "" || !t.has(special.ID) {
			return fmt.Errorf("the added token %q is not in the vocabulary", special.Content)
		}
		t.initials[special.Content[0]] = true
	}
	return nil
}
