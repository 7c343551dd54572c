package words

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func terms(text string) (list []string) {
	for word := range Split(text) {
		list = word.Terms(list)
	}
	return list
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Running, quickly!":      "run quick",
		"parseJSON parse_json":   "parsejson pars json parsejson pars json",
		"HTTPServer URLs":        "httpserver http server url",
		"__init__ ___":           "init",
		"sha256 v2 a1b2c3":       "sha256 sha 256 v2 v 2 a1b2c3",
		"error-401 a/b.go":       "error 401 a b go",
		"C++ C# x#1":             "c++ c c# c x 1",
		"don't Sam’s l'heure":    "dont sam l heur",
		"Café cafe\u0301 Straße": "cafe cafe strass",
		"ＡＢＣ Привет":             "abc привет",
		"用Redis缓存":               "用 redi 缓 缓存 存",
		"か\u3099き ｶﾞ":            "が がき き ガ",
		"ok ✅ ──":                "ok ✅",
	} {
		if got := strings.Join(terms(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"parseJSON C++ don't", "日本語ｶﾞ㍿ ภาษาไทย", "a\xff'\u0301_", "بالمَلَفّات ـــ שָׁלוֹם новый கோப்புகளை"} {
		for padding := range 70 { // so that each word lies across the end of a block
			f.Add(strings.Repeat("ab ", padding)[:padding] + seed + " x_1 " + strings.Repeat("y", padding))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var oneByOne []Word
		for at := 0; at < len(text); {
			at, _ = yieldNext(text, at, func(word Word) bool {
				oneByOne = append(oneByOne, word)
				return true
			})
		}
		if got := slices.Collect(Split(text)); !slices.Equal(got, oneByOne) {
			t.Fatalf("got %v, but a letter at a time gives %v", got, oneByOne)
		}
		for word := range Split(text) {
			if word.Text == "" || word.Start < 0 || word.Start > word.End || word.End > len(text) {
				t.Fatalf("%+v is not in the text", word)
			}
			for i, term := range word.Terms(nil) {
				if term == "" || !utf8.ValidString(term) || i == 0 && term != word.Term() {
					t.Fatalf("%+v gave the term %q", word, term)
				}
			}
		}
	})
}
