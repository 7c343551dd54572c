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
		"you can use the debugger, right?":                         {"use the debugger"},
		"raise a ticket for the crash on the map - Team: Mobile":   {"raise a ticket for the crash on the map - Team: Mobile"},
		"start a new branch":                                       nil,
		"make a new branch":                                        nil,
		"commit first":                                             nil,
		"don't forget to push":                                     nil,
		"don't merge yet":                                          nil,
		"no tests ran":                                             nil,
		"it must never crash":                                      nil,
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
		{"use tabs instead of spaces", "tab -space", Insistent},
		{"don't write long comments", "short comment", Insistent},
		{"don't forget the changelog", "changelog", Insistent},
		{"I'd prefer tabs over spaces", "tab -space", Insistent},
		{"use tabs", "tab", Habitual},
		{"don't push", "-push", Habitual},
		{"don't use tabs here", "-tab", Habitual},
		{"commits should always be signed", "commit sign", Standing},
		{"the footer must always be sticky", "footer sticki", Unstated},
		{"write a short descriotion", "short description", Unstated},
		{"put the plan in jira", "plan jira", Unstated},
		{"never push without asking", "-push ask", Standing},
		{"from now on write tests before the code", "test first", Standing},
		{"run the tests before you merge", "testrun first merge", Unstated},
	} {
		found := Directives(c.sentence)
		if len(found) != 1 {
			t.Errorf("%q has %d directives", c.sentence, len(found))
			continue
		}
		if got := stemsOf(found[0]); got != c.terms || found[0].Reach != c.reach {
			t.Errorf("%q has the terms %q and reach %d, want %q and %d", c.sentence, got, found[0].Reach, c.terms, c.reach)
		}
	}
}

func TestWishesAndHints(t *testing.T) {
	for sentence, want := range map[string]string{
		"please write some tests too":              "tested",
		"did you add any tests?":                   "tested?",
		"is there a test for the empty basket?":    "tested?",
		"add a test for the empty basket":          "",
		"do we need a test for this?":              "",
		"did the tests pass?":                      "",
		"don't repeat yourself":                    "unduplicated",
		"can we consolidate these helpers?":        "unduplicated",
		"can we consolidate this?":                 "unduplicated?",
		"the retry logic is duplicated":            "unduplicated?",
		"this function returns duplicated rows":    "",
		"can we deduplicate the customers?":        "",
		"some duplication is fine":                 "",
		"duplicate the function for admins":        "",
		"don't over-engineer it":                   "uncomplicated",
		"isn't there a simpler way?":               "uncomplicated?",
		"what's the simplest way to install node?": "",
		"did you update the changelog?":            "changelog?",
		"why are you using npm?":                   "-npm?",
		"remember you have the debugger":           "debugg?",
		"search with ripgrep":                      "ripgrep?",
		"are you sure?":                            "",
	} {
		got := ""
		for _, d := range Directives(sentence) {
			got += stemsOf(d)
			if d.IsHint {
				got += "?"
			}
		}
		if got != want {
			t.Errorf("%q asks for %q, want %q", sentence, got, want)
		}
	}
}

func stemsOf(d Directive) string {
	var stems []string
	for _, term := range d.Terms {
		if term.IsRejected {
			term.Stem = "-" + term.Stem
		}
		stems = append(stems, term.Stem)
	}
	return strings.Join(stems, " ")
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
