package wordpiece

import (
	"strings"
	"testing"
)

var vocabulary = strings.Fields("[UNK] [CLS] [SEP] [MASK] un ##able ##a able a cafe Cafe café ! _ [ ] 日 本 b")

func newTokenizer(t testing.TB, uncased bool) *Tokenizer {
	tokenizer, err := New(vocabulary, Options{
		Lowercase: uncased, StripAccents: uncased, SplitChinese: true, Unknown: "[UNK]", Start: "[CLS]", End: "[SEP]", Special: []string{"[MASK]", "[PAD]"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		uncased    bool
		text, want string
	}{
		{true, "", ""},
		{true, "UNable!", "un ##able !"},
		{true, "unablex a", "[UNK] a"},
		{true, "Café cafe\u0301", "cafe cafe"},
		{false, "Cafe café", "Cafe café"},
		{true, "a日本b", "a 日 本 b"},
		{true, "a_b\u00a0a", "a _ b a"},
		{true, "un\x00a\u200bb\xffle", "un ##able"},
		{true, "a[MASK]b [mask]", "a [MASK] b [ [UNK] ]"},
		{true, "🙂 a", "[UNK] a"},
		{true, strings.Repeat("a", 100), "a" + strings.Repeat(" ##a", 99)},
		{true, strings.Repeat("a", 101), "[UNK]"},
	} {
		var got []string
		for _, token := range newTokenizer(t, c.uncased).Split(c.text) {
			got = append(got, vocabulary[token.ID])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Unable! café 日本 [MASK]\xff\u0301")
	tokenizer := newTokenizer(f, true)
	f.Fuzz(func(t *testing.T, text string) {
		var last int32
		for _, token := range tokenizer.Split(text) {
			if token.Word < last || int(token.Word) >= len(text) || int(token.ID) >= len(vocabulary) {
				t.Fatalf("%+v follows a word at %d, in %d bytes", token, last, len(text))
			}
			last = token.Word
		}
	})
}
