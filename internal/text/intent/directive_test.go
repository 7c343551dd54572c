package intent

import (
	"slices"
	"strings"
	"testing"
)

func TestDirectivesAreTheClausesThatSayHow(t *testing.T) {
	for sentence, want := range map[string][]string{
		"Fix the date picker, and write the test first.":           {"write the test first"},
		"ok can you please keep the changelog entry short?":        {"keep the changelog entry short"},
		"Could you tidy the parser and add docs as a separate PR?": {"add docs as a separate PR"},
		"before you push, run the linter":                          {"before you push, run the linter"},
		"use pnpm, not npm":                                        {"use pnpm, not npm"},
		"Rewrite the banner - never use emojis thanks 🙂":           {"never use emojis"},
		"file a ticket, label: backend":                            {"file a ticket, label: backend"},
		"2. don't mock the database; prefer small commits":         {"don't mock the database", "prefer small commits"},
		"No semicolons please":                                     {"No semicolons"},
		"let's not squash commits":                                 {"let's not squash commits"},
		"you forgot to update the changelog":                       {"update the changelog"},
		"use `a, b` as the separator":                              {"use `a, b` as the separator"},
		"be brief":                                                 {"be brief"},
		"commit this, push and open a PR":                          nil,
		"resolve the merge conflicts first":                        nil,
		"look at the new review comments":                          nil,
		"run the tests":                                            nil,
		"make the button small":                                    nil,
		"use the first option":                                     nil,
		"make sure it works":                                       nil,
		"don't do that":                                            nil,
		"skip the linter for now, don't worry about the docs":      nil,
		"why do we write the tests first?":                         nil,
		"do we use pnpm?":                                          nil,
		"the job never finishes on the staging cluster":            nil,
		"test data is stale, not fresh":                            nil,
		"it starts, but no banner":                                 nil,
		"no problem":                                               nil,
		"no funciona":                                              nil,
		"[vet] use of a closed channel":                            nil,
		"":                                                         nil,
	} {
		var got []string
		for _, d := range Directives(sentence) {
			got = append(got, d.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the directives %q, want %q", sentence, got, want)
		}
	}
}

func TestADirectivesTermsAndReach(t *testing.T) {
	for _, c := range []struct {
		sentence, terms string
		reach           Reach
	}{
		{"raise pull requests as drafts", "pr draft", Unstated},
		{"write a descriptive description", "meaningful description", Unstated},
		{"use tabs instead of spaces", "tab -space", Habitual},
		{"don't write long comments", "short comment", Habitual},
		{"don't forget the changelog", "changelog", Habitual},
		{"never push without asking", "-push ask", Standing},
		{"from now on write tests before the code", "test first", Standing},
		{"run the tests before you merge", "testrun first merge", Unstated},
	} {
		found := Directives(c.sentence)
		if len(found) != 1 {
			t.Errorf("%q has %d directives", c.sentence, len(found))
			continue
		}
		var stems []string
		for _, term := range found[0].Terms {
			if term.IsRejected {
				term.Stem = "-" + term.Stem
			}
			stems = append(stems, term.Stem)
		}
		if got := strings.Join(stems, " "); got != c.terms || found[0].Reach != c.reach {
			t.Errorf("%q has the terms %q and reach %d, want %q and %d", c.sentence, got, found[0].Reach, c.terms, c.reach)
		}
	}
}

func TestInstructionsAreADocumentsSentences(t *testing.T) {
	document := "# Style\nKeep commits\nsmall. Be kind.\n\n- **Never** push\n  to main\n  * Use tabs\n\n```\nuse spaces\n```\n"
	var got []string
	for _, instruction := range Instructions(document) {
		got = append(got, instruction.Text)
	}
	if want := []string{"Style", "Keep commits small", "Be kind", "Never push to main", "Use tabs"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzADirectiveIsPartOfItsSentence(f *testing.F) {
	for _, seed := range []string{"ok, if not, don't İ: (x)", "please", "we should be , not ", "use \xff and - 1."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sentence string) {
		for _, d := range Directives(sentence) {
			if !strings.Contains(sentence, d.Text) || len(d.Terms) == 0 {
				t.Errorf("%q gave %+v", sentence, d)
			}
		}
		Instructions(sentence)
	})
}
