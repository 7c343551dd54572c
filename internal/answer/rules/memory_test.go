package rules

import (
	"reflect"
	"strconv"
	"testing"

	"lore/internal/text/intent"
)

func TestAMemoryAnswersAsIfThereWereNone(t *testing.T) {
	const directing, plain = "Always use tabs, not spaces.", "The build is red again."
	full := &Memory{}
	const overfull = 200_000
	for i := range overfull {
		full.sentences.put(strconv.Itoa(i), nil, 0)
		full.messages.put(strconv.Itoa(i), false, 0)
	}
	if held := len(full.sentences.values); held == overfull {
		t.Errorf("it holds all %d sentences, and so has no bound", held)
	}
	for name, m := range map[string]*Memory{"empty": {}, "full": full} {
		for round := range 2 {
			if !m.hasDirective(plain+" "+directing) || m.hasDirective(plain) {
				t.Errorf("%s, round %d: the wrong message has a directive", name, round)
			}
			if got, want := m.directivesOf(directing), intent.Directives(directing); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, round %d: got %v, want %v", name, round, got, want)
			}
		}
	}
}
