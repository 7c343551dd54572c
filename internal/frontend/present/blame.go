package present

import (
	"fmt"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/index/request"
)

// A Passage is runs of a blame that a reader takes in as one: those of one request, or
// unknown ones. It has the facts of the longest.
type Passage struct {
	blame.Run
	hasOtherCommits bool
	longest         int
}

// Passages joins a blame's runs. In a short range each call and each commit is told apart.
func Passages(b *blame.Blame) (passages []Passage) {
	for _, run := range b.Runs {
		next := Passage{Run: *run, longest: run.End - run.Start}
		last := len(passages) - 1
		if last < 0 || b.IsDetailed || !passages[last].leadsTo(next) {
			passages = append(passages, next)
			continue
		}
		p := &passages[last]
		start, hasOtherCommits := p.Start, p.hasOtherCommits || p.hash() != next.hash()
		if next.longest > p.longest {
			*p = next
		}
		p.Start, p.End, p.hasOtherCommits = start, run.End, hasOtherCommits
	}
	return passages
}

func (p Passage) leadsTo(next Passage) bool {
	return p.End+1 == next.Start && p.RequestKey() == next.RequestKey() && p.IsFilteredOut == next.IsFilteredOut &&
		(p.Author == nil || p.WrittenIn == next.WrittenIn)
}

// RequestKey is the same for the passages of one request, and empty for an unknown one.
func (p Passage) RequestKey() string {
	if p.Author == nil {
		return ""
	}
	return *p.SessionID + " " + *p.Prompt
}

// RequestBesideWhy is the request of a passage that has its detail. It leaves out what the agent said, if
// its reason for the change will say that again.
func (p Passage) RequestBesideWhy() *request.Reason {
	if p.Reason == nil || !strings.Contains(p.Stated.Text, strings.TrimSuffix(p.Reason.Stated.Text, "…")) {
		return p.Reason
	}
	shorter := *p.Reason
	shorter.Stated = request.Quote{}
	return &shorter
}

func (p Passage) hash() string {
	if p.Commit == nil {
		return ""
	}
	return *p.Commit
}

// Lines writes the passage's range as it would be typed.
func (p Passage) Lines() string {
	if p.Start == p.End {
		return fmt.Sprint(p.Start)
	}
	return fmt.Sprint(p.Start, "-", p.End)
}

// CommitLabel names the passage's commit. It ends in + if there are others too, and is empty outside git.
func (p Passage) CommitLabel(b *blame.Blame) string {
	label := ShortHash(p.hash())
	if label == "" && b.InGit {
		label = "not committed"
	}
	if p.hasOtherCommits {
		label += "+"
	}
	return label
}

// ShortHash cuts a commit's hash to the length that is nearly always enough.
func ShortHash(hash string) string { return hash[:min(len(hash), 8)] }
