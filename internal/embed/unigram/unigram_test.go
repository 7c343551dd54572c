package unigram_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lore/internal/embed/unigram"
)

var pieces = []string{"<s>", "</s>", "<unk>", "▁", "a", "b", "c", "▁a", "▁ab", "bc", "日", "本", "日本", `"`}

// file has a tokenizer in which "bc" is likelier than any other piece, and "X" is normalised to "a b".
func file() string {
	var pairs []string
	for _, piece := range pieces {
		score := -2.5
		if piece == "bc" {
			score = -1
		}
		pairs = append(pairs, fmt.Sprintf("[%q, %v]", piece, score))
	}
	const endsKey, offsetOfOne, isValue = 1 << 8, 1 << 10, 1 << 31
	trie := make([]uint32, 256)
	trie['X'] = 'X' | endsKey | offsetOfOne
	trie['X'^1] = isValue
	charmap, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{uint32(4 * len(trie))}, trie...))
	return fmt.Sprintf(`{"added_tokens": [{"id": 1, "content": "</s>"}],
		"normalizer": {"type": "Sequence", "normalizers": [{"type": "Precompiled", "precompiled_charsmap": %q},
			{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
		"model": {"unk_id": 2, "vocab": [%s]}}`, base64.StdEncoding.EncodeToString(append(charmap, "a b\x00"...)), strings.Join(pairs, ","))
}

func TestSplit(t *testing.T) {
	tokenizer, err := unigram.Read([]byte(file()), "<s>", "</s>")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{ // each piece, and where its word starts
		"":        "",
		" \n":     "",
		"abc":     "▁a:0 bc:0", // the longest piece first would be ▁ab
		"ab  c":   "▁ab:0 ▁:4 c:4",
		"a??b":    "▁a:0 <unk>:1 b:3",
		"a</s>a":  "▁a:0 </s>:1 ▁a:5",
		"c Xc":    "▁:0 c:0 ▁a:2 ▁:2 bc:2",
		"日本日":     "▁:0 日本:0 日:6",
		"a\"\xff": `▁a:0 ":1 <unk>:2`,
	} {
		var got []string
		for _, piece := range tokenizer.Split(text) {
			got = append(got, fmt.Sprintf("%s:%d", pieces[piece.ID], piece.Word))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q gives %v, want %s", text, got, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"vocab": [`, `"merges": [`, "not a Unigram tokenizer"},
		{`"unk_id": 2`, `"unk_id": null`, "no token for unknown text"},
		{`"Replace"`, `"Lowercase"`, "a Lowercase step"},
		{`"id": 1`, `"id": 99`, "not in the vocabulary"},
		{`["<s>"`, `["[CLS]"`, `lacks "<s>"`},
		{`charsmap": "AA`, `charsmap": "//`, "cut short"},
		{`]}}`, ``, "cut off"},
	} {
		_, err := unigram.Read([]byte(strings.Replace(file(), c.old, c.new, 1)), "<s>", "</s>")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add(file(), "abc X\u0301 日本</s>\xff\x00▁")
	f.Fuzz(func(t *testing.T, content, text string) {
		tokenizer, err := unigram.Read([]byte(content), "<s>", "</s>")
		if err != nil {
			return
		}
		var last int32
		for _, piece := range tokenizer.Split(text) {
			if piece.ID < 0 || int(piece.ID) >= tokenizer.Size() || piece.Word < last || int(piece.Word) >= len(text) {
				t.Fatalf("%q has the token %v", text, piece)
			}
			last = piece.Word
		}
	})
}
