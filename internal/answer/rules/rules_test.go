package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lore/internal/text/intent"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// groupsOf groups prompts that each have a session of their own, so far apart, on one branch.
func groupsOf(apart time.Duration, branch string, prompts ...string) []group {
	var messages []*message
	for i, prompt := range prompts {
		at := int64(i+1) * apart.Milliseconds()
		m := &message{id: fmt.Sprint(i), session: int64(i), at: at, branch: branch}
		m.setSentences(intent.Typed(prompt), &Memory{})
		messages = append(messages, m)
	}
	return groupByWords(sayingsOf(messages))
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
		"twice is chance":                {day, "main", []string{"make small commits", "keep the commits small"}, nil},
		"unless it is said to stand":     {day, "main", []string{"never squash commits", "don't squash commits"}, []string{"2 never squash commits"}},
		"a ban, wherever it applies":     {day, "main", []string{"no emojis in the readme", "stop using emojis", "don't put emojis in commits"}, []string{"3 stop using emojis"}},
		"or is a correction":             {week, "main", []string{"don't mock the clock", "please do not mock the clock in tests"}, []string{"2 do not mock the clock in tests"}},
		"but not of the next day's work": {day, "main", []string{"don't hide the sidebar", "do not hide the sidebar"}, nil},
		"a reminder and a hint":          {week, "main", []string{"remember to use transactions", "did you use a transaction?"}, []string{"2 use transactions"}},
		"hints alone":                    {week, "main", []string{"did you add tests?", "any tests for that?", "is this tested?"}, nil},
		"hints and a request":            {day, "main", []string{"did you add tests?", "any tests for that?", "write tests too"}, []string{"3 write tests"}},
		"a chore":                        {week, "main", []string{"create a new branch", "make a new branch", "fix the menu in a new branch"}, nil},
		"unless it is made a rule":       {week, "main", []string{"always work in a new branch", "make a new branch", "always use a new branch"}, []string{"2 always use a new branch"}},
		"a decision about one change":    {week, "main", []string{"put this in a separate PR", "do that in a separate PR", "make it a separate PR"}, nil},
		"a field, whatever the task": {day, "main", []string{
			"file a ticket, Team: Mobile", "log a defect - Team:Mobile", "raise a ticket to move the old map tiles across (Team: Mobile, Sprint: 9)",
			"open a ticket (low priority), Team: Mobile with the steps",
		}, []string{"4 file a ticket, Team: Mobile"}},
		"two names for one rule": {week, "main", []string{"use pnpm, not npm", "use pnpm instead of npm", "we use pnpm", "don't use npm"}, []string{"4 use pnpm instead of npm"}},
		"two parts of one act": {week, "main", []string{
			"reply inline with a permalink", "reply with the permalink", "reply briefly and reply with a permalink", "reply briefly", "respond briefly please",
		}, []string{"6 reply with the permalink"}},
		"two rules in one sentence":   {week, "main", []string{"always sign commits and never use emojis", "Always sign commits, never use emojis!"}, []string{"2 always sign commits", "2 never use emojis"}},
		"the wording that says how":   {day, "main", []string{"open a draft PR", "open a draft PR", "raise PRs as drafts", "open a draft PR"}, []string{"4 raise PRs as drafts"}},
		"a script's correction":       {week, "main", slices.Repeat([]string{"Name the weekday in French, don't explain grammar"}, 5), nil},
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

// The histories are made up. Each has rules, some of which lore misses, among tasks that look like them.
func TestOtherDevelopersHistories(t *testing.T) {
	for name, want := range map[string][]string{
		"python": {
			"2 don't amend commits", "2 don't mock the database in tests", "2 don't put imports inside functions", "2 never catch a bare Exception",
			"2 use uv, not pip", "3 add tests for the change", "3 add type hints to every function", "3 avoid code duplication",
		},
		"web": {"2 Don't use inline styles", "2 I'd prefer named exports", "2 don't start the dev server", "3 use pnpm", "5 keep it simple"},
		"data": {
			"2 always label the axes on charts", "2 always set a random seed", "2 don't use select *", "2 update the docs",
			"2 use CTEs instead of subqueries", "2 use polars rather than pandas",
		},
		"systems": {
			"2 always pin image versions", "2 avoid unwrap", "2 don't hardcode strings", "2 never force push", "2 run clippy",
			"3 add a regression test", "4 don't duplicate the logic",
		},
		"no_rules": nil,
	} {
		text, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		got := rulesAmong(groupsOf(week, "main", slices.Collect(strings.Lines(string(text)))...))
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: the rules are %q, want %q", name, got, want)
		}
	}
}

func TestTwoCorrectionsOutweighFiveRequests(t *testing.T) {
	corrections := groupsOf(week, "main", "don't squash commits", "do not squash commits")[0]
	requests := groupsOf(week, "main", slices.Repeat([]string{"open a draft PR"}, 5)...)[0]
	if len(requests) != 5 || corrections.weight() <= requests.weight() {
		t.Errorf("the corrections weigh %d, and %d requests %d", corrections.weight(), len(requests), requests.weight())
	}
}

func TestAnOrderIsKeptAsAPreference(t *testing.T) {
	for prompt, want := range map[string]string{
		"open a draft PR":                  "- Standing preference, for when it applies: open a draft PR",
		"remember to update the changelog": "- Standing preference, for when it applies: update the changelog",
		"add tests for the change":         "- Standing preference, for when it applies: add tests for the change",
		"always open a draft PR":           "- always open a draft PR",
		"don't squash commits":             "- don't squash commits",
		"lint before you push":             "- lint before you push",
	} {
		g := groupsOf(day, "main", prompt)[0]
		r := Rule{Text: g[0].Text, typical: g[0]}
		if r.Line() != want {
			t.Errorf("%q is kept as %q, want %q", prompt, r.Line(), want)
		}
		if g.saidBy(intent.Instructions(r.Line())) == "" {
			t.Errorf("%q is not found again in %q", prompt, r.Line())
		}
	}
}

func TestAModelAloneMakesNoRuleOfTwoSayings(t *testing.T) {
	joined, err := joinByMeaning(groupsOf(week, "main", "always pass a valid token", "always send the token header"), credulous{})
	if err != nil {
		t.Fatal(err)
	}
	if len(joined) != 1 || joined[0].isRule() {
		t.Errorf("%d groups with the rules %q, want one group and no rule", len(joined), rulesAmong(joined))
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
