package outline

import (
	"strings"
	"testing"

	"lore/internal/transcript"
)

// of makes an outline of words. ID=TEXT is a prompt, ID>RESULT:OUTPUT a call, and ID> one that is pending.
// A dash is a line that cannot be read.
func of(words string) *Outline {
	o := New(nil)
	for seq, word := range strings.Fields(words) {
		if word == "-" {
			continue
		}
		m := transcript.Message{Position: transcript.Position{Seq: int64(seq)}, Offset: int64(seq), Type: transcript.Prompt}
		if id, result, isCall := strings.Cut(word, ">"); isCall {
			m.UID, m.Type, m.Call = id, transcript.Tool, transcript.Call{Name: "Bash", Outcome: transcript.Pending}
			if result != "" {
				m.Call.Outcome = transcript.Succeeded
				m.Call.ResultUID, m.Call.Output, _ = strings.Cut(result, ":")
			}
		} else {
			m.UID, m.Text, _ = strings.Cut(word, "=")
		}
		o.AddMessage(&m)
	}
	return o
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later string
		want           Relation
		changed        int
	}{
		"grown":                        {"1=a 2>", "1=a 2>r:x 3=c", Contains, 0},
		"a queued prompt delivered":    {"1=a L2@s=b", "1=a 2=b", Contains, 0},
		"a line put in":                {"1=a 2=b", "0=z 1=a 2=b", Contains, 0},
		"cut short":                    {"1=a 2=b 3=c", "1=a 2=b", Lacks, 0},
		"cut before a result":          {"1=a 2>r:x 3>s:y", "1=a 2> 3>s:y", Lacks, 0},
		"its start dropped":            {"1=a 2=b 3=c", "2=b 3=c", Lacks, 0},
		"begun again":                  {"1=a 2=b", "3=a 4=b", Lacks, 0},
		"gone on from a backup":        {"1=a 2=b", "1=a 3=c", Lacks, 0},
		"answered anew":                {"1=a 2>r:x", "1=a 2>s:aborted", Lacks, 0},
		"answered anew, with no ids":   {"1=a 2>:x", "1=a 2>:aborted 3=c", Lacks, 0},
		"edited":                       {"1=a 2=secret", "1=a 2=gone", Rewrites, 1},
		"an output edited":             {"1=a 2>r:secret", "1=a 2>r:gone", Rewrites, 1},
		"an output with no id edited":  {"1=a 2>:secret 3=c", "1=a 2>:gone 3=c", Rewrites, 0},
		"a line taken out":             {"1=a 2=secret 3=c", "1=a 3=c", Rewrites, 0},
		"a line damaged":               {"1=a 2=b 3=c 4=d", "1=a 2=z - 4=d", Lacks, 0},
		"written over":                 {"1=a 2=b", "1=z", Rewrites, 1},
		"edited and cut short":         {"1=a 2=secret 3=c", "1=a 2=gone", Lacks, 1},
		"made-up ids, begun again":     {"L1@s=a L2@s=b", "L1@s=y L2@s=z", Lacks, 0},
		"made-up ids, a word repeated": {"L1@s=yes L2@s=yes", "L1@s=yes", Lacks, 0},
		"made-up ids, a like ending":   {"L1@s=a L2@s=b L3@s=done", "L1@s=a L2@s=done", Lacks, 0},
	} {
		if got := Compare(of(c.earlier), of(c.later)); got.Relation != c.want || len(got.Changed) != c.changed {
			t.Errorf("%s: got %+v, want relation %d with %d changed", name, got, c.want, c.changed)
		}
	}
}

func TestACopyWithLessUsageLacksSomething(t *testing.T) {
	earlier, later := of("1=a"), of("1=a")
	earlier.AddUsage(7, transcript.Tokens{Output: 159})
	later.AddUsage(7, transcript.Tokens{Output: 9})
	if Compare(earlier, later).Relation != Lacks || Compare(later, earlier).Relation != Contains {
		t.Error("the fuller record of a response does not count")
	}
}

// An edit of the same length can keep a line from giving a second message, as a refusal gives the user's answer.
func TestALineThatGivesLessIsNotDamaged(t *testing.T) {
	earlier, later := of("1=a 2=b - 3=c"), of("1=a 2=z - 3=c")
	earlier.AddMessage(&transcript.Message{Position: transcript.Position{Seq: 2}, Offset: 1, UID: "answer", Type: transcript.Answer, Text: "no"})
	if got := Compare(earlier, later); got.Relation != Rewrites {
		t.Errorf("got %+v", got)
	}
}
