package snapshot

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"lore/internal/transcript"
)

// source has a message for each word. One that ends in ? is a pending call, and ! is damage.
func source(words string) Opener {
	return func(use func(Walk) error) error {
		return use(func(s *Sink) error {
			for word := range strings.FieldsSeq(words) {
				m := transcript.Message{UID: word[:1], Text: word}
				if word == "!" {
					return errors.New("damaged")
				} else if strings.HasSuffix(word, "?") {
					m.Call.Outcome = transcript.Pending
				}
				s.Message(m)
			}
			return nil
		})
	}
}

func TestFollow(t *testing.T) {
	large := strings.Repeat("x", 3<<20)
	var from transcript.Checkpoint
	for _, step := range [][2]string{
		{"a b?", "true[0 1]"},
		{"a b? c", "false[1 2]"},
		{"a bb c", "false[1]"},
		{"a bb c", "false[]"},
		{"a bbb c", "true[0 1 2]"},
		{"a", "true[0]"},
		{large + " " + large + " !", "damaged"},
		{"a " + large + " d", "false[1]false[2]"},
	} {
		got := ""
		for b, err := range Follow(source(step[0]), from) {
			if err != nil {
				got += err.Error()
				break
			}
			seqs := []int64{}
			for _, m := range b.Messages {
				seqs = append(seqs, m.Seq)
			}
			got, from = got+fmt.Sprint(b.Restart)+fmt.Sprint(seqs), b.Next
		}
		if got != step[1] {
			t.Errorf("%.20q: got %s, want %s", step[0], got, step[1])
		}
	}
}
