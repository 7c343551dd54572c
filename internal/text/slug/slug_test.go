package slug

import (
	"errors"
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOf(t *testing.T) {
	for name, want := range map[string]string{
		"API Design": "api-design", "../../etc/passwd": "etc-passwd", "ctrl+c, issue#12 #3": "ctrl-c-issue-12-3", "?!": "",
		"C++": "c-plus-plus", "C#": "c-sharp", "C++17 tips": "c-plus-plus-17-tips", "C#の設計": "c-sharp-の設計", "Ｃ＃": "c-sharp",
		"認証 notes": "認証-notes", "決済、返金": "決済-返金", "Заметки": "заметки", "हिन्दी": "हिन्दी",
		"Café": "café", "Cafe\u0301": "café", "🚀 launch": "🚀-launch", "❤\ufe0f": "❤", "a\u202eb — c": "a-b-c",
	} {
		if got := Of(name); got != want {
			t.Errorf("Of(%q) = %q, want %q", name, got, want)
		}
	}
}

// A tome is listed by its stored name, so that must find it again, and must be safe in a path and in a wikilink.
func TestAStoredNameIsItsOwnSlug(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		stored := Of(rapid.String().Draw(t, "name"))
		if Of(stored) != stored || strings.ContainsAny(stored, `/\:*?"<>|#[]^. `) {
			t.Fatalf("%q becomes %q", stored, Of(stored))
		}
	})
}
