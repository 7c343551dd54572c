package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lore/internal/text/intent"
)

const day = 24 * time.Hour

// groupsOf groups prompts that each have a session of their own, so far apart, on one branch.
func groupsOf(apart time.Duration, branch string, prompts ...string) []group {
	var messages []*message
	for i, prompt := range prompts {
		at := int64(i+1) * apart.Milliseconds()
		messages = append(messages, &message{id: fmt.Sprint(i), session: int64(i), at: at, branch: branch, sentences: intent.Typed(prompt)})
	}
	return groupByWords(sayingsOf(messages, directives{}))
}

func rulesAmong(groups []group) (found []string) {
	for _, g := range groups {
		if g.isRule() {
			found = append(found, fmt.Sprintf("%d %s", len(g), g.typical().Text))
		}
	}
	return found
}

func TestWhatIsARule(t *testing.T) {
	const template = "Go through the module named below and list what it exports. Always use a table for the findings. " +
		"Put the oldest entries at the top and say who wrote each.\n"
	backoff := []string{"use exponential backoff", "use exponential backoff in the client", "Use exponential backoff please"}
	for name, c := range map[string]struct {
		apart   time.Duration
		branch  string
		prompts []string
		want    []string
	}{
		"a clause of longer prompts": {day, "main", []string{
			"Add paging, and keep the commits small", "make small commits", "The cache leaks. Fix it and keep the commits small.",
		}, []string{"3 keep the commits small"}},
		"twice is chance":             {day, "main", []string{"make small commits", "keep the commits small"}, nil},
		"unless it is said to stand":  {day, "main", []string{"never squash commits", "don't squash commits"}, []string{"2 never squash commits"}},
		"a ban, wherever it applies":  {day, "main", []string{"no emojis in the readme", "stop using emojis", "don't put emojis in commits"}, []string{"3 stop using emojis"}},
		"opposites":                   {day, "main", []string{"use tabs, not spaces", "use spaces, not tabs", "use tabs instead of spaces"}, nil},
		"one form for other chores":   {day, "main", []string{"lint before you commit", "run the tests before you commit", "rebase before you commit"}, nil},
		"one word in common":          {day, "main", []string{"use the invoice number as key", "use the invoice date for sorting", "use the invoice total, rounded"}, nil},
		"a habit":                     {day, "main", backoff, []string{"3 use exponential backoff"}},
		"one afternoon's task":        {time.Hour, "main", backoff, nil},
		"one branch's task":           {day, "retries", backoff, nil},
		"a task's specification":      {day, "main", []string{"the export must keep hidden rows", "exports must keep the hidden rows", "Export must keep hidden rows"}, nil},
		"a prompt sent again":         {time.Minute, "main", slices.Repeat([]string{"always make small commits"}, 3), nil},
		"a script's prompt":           {day, "main", slices.Repeat([]string{"reply with pong"}, 20), nil},
		"a template with a long slot": {day, "main", []string{template + "It is the cart, which Ann began last spring for the shop in Leeds.", template + "Billing."}, nil},
		"a prompt with a word changed": {day, "main", []string{
			"Port the cart page to the new grid that we agreed on, always in small commits", "Port the help page to the new grid that we agreed on, always in small commits",
		}, nil},
	} {
		if got := rulesAmong(groupsOf(c.apart, c.branch, c.prompts...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: the rules are %q, want %q", name, got, c.want)
		}
	}
}

// credulous is a model that finds all texts the same, so that only the guards keep them apart.
type credulous struct{}

func (credulous) Read([]string) error            { return nil }
func (credulous) Similarity(_, _ string) float32 { return 1 }

func TestAModelJoinsOnlyWhatMayBeTheSame(t *testing.T) {
	for pair, want := range map[string]bool{
		"avoid duplication|don't repeat yourself":               true,
		"write clear commit messages|make informative commits":  true,
		"use tabs, not spaces|use spaces, not tabs":             false,
		"use yarn|use pnpm":                                     false,
		"keep the description short|keep the description clear": false,
		"lint before you push|rebase before you push":           false,
		"don't commit|don't squash commits":                     false,
	} {
		joined, err := joinByMeaning(groupsOf(day, "main", strings.Split(pair, "|")...), credulous{})
		if err != nil {
			t.Fatal(err)
		}
		if sayings := len(slices.Concat(joined...)); sayings != 2 || (len(joined) == 1) != want {
			t.Errorf("%s: %d sayings in %d groups, want them joined: %t", pair, sayings, len(joined), want)
		}
	}
}

func TestWhenAFileSaysItAlready(t *testing.T) {
	g := groupsOf(day, "main", "keep the PR description short", "write a brief PR description", "keep PR descriptions concise")[0]
	for document, want := range map[string]bool{
		"- Keep pull request descriptions brief.":         true,
		"## PRs\n\n**Descriptions** should be\nconcise.":  true,
		"Short descriptions":                              true,
		"Don't write long descriptions":                   true,
		"Keep PRs short":                                  false,
		"Never write a short PR description":              false,
		"Each product has a short description and a logo": false,
		"```\nkeep the PR description short\n```":         false,
	} {
		if got := g.saidBy(intent.Instructions(document)); (got != "") != want {
			t.Errorf("in %q it is said by %q, want it found: %t", document, got, want)
		}
	}
}
