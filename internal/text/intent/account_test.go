package intent

import (
	"slices"
	"testing"
)

func TestAccount(t *testing.T) {
	for reply, want := range map[string]string{
		"Option 1: shard the ledger table by tenant": "",
		"Done.": "",
		"Committed as `1a2b3c4` and pushed. All tests pass.":                                              "",
		"Let me check how the parser handles tabs.":                                                       "",
		"Fixed! Uploads over the quota are now rejected early. Want me to add a warning too?":             "Uploads over the quota are now rejected early.",
		"Added a retry budget to [the client](client.go):\n\n- Three tries\n- Then it gives up":           "Added a retry budget to the client",
		"The importer skips blank spreadsheet rows. The exporter does this:\n\n```go\nskip()\n```":        "The importer skips blank spreadsheet rows.",
		"Done. Running `shop report march` now prints:\n\n```\n12 orders\n```":                            "",
		"Finished.\n\n1. **Imported `decimal` module** - Needed for `decimal.Round()`\n2. Rounded totals": "",
		"It is complete.\n\n**Compact listing (`shop orders`):**\n```\n12\n```":                           "",
		"Quick progress note — plenty happened since lunch:\n\nThe ledger moved to Postgres.":             "",
		"Done.\n\n| Case | Covers |\n|--|--|\n| a | b |\n\nA stale fixture path got corrected too.":       "",
		"That fixture covers the expired coupon path, so it is unaffected.":                               "",
		"Your hunch about the clock skew matches the scheduler logs.":                                     "",
		"I read seven modules of the billing service.\n\n## Verdict\n\nThe ledger can lose refunds.":      "The ledger can lose refunds.",
		"Die Suche ignoriert jetzt Umlaute im Titel.":                                                     "Die Suche ignoriert jetzt Umlaute im Titel.",
	} {
		if got := Account(reply); got != want {
			t.Errorf("Account(%q) = %q, want %q", reply, got, want)
		}
	}
}

func TestConfirmation(t *testing.T) {
	for reply, want := range map[string]string{
		"The Klarna integration is complete. Here is a summary:\n\n- Routes": "The Klarna integration is complete.",
		"The plan is complete.":                   "",
		"The Adyen integration is complete.":      "",
		"I'll start on the Klarna integration.":   "",
		"- The Klarna integration has a webhook.": "",
		"": "",
	} {
		if got := Confirmation(reply, "Klarna integration plan"); got != want {
			t.Errorf("Confirmation(%q) = %q, want %q", reply, got, want)
		}
	}
}

func TestDecision(t *testing.T) {
	for question, isDecision := range map[string]bool{
		"Which queue should the exports use?":              true,
		"Should I drop the column or keep it nullable?":    true,
		"Should archived boards count towards the quota?":  true,
		"Do you want soft deletes or a separate log?":      true,
		"Should I commit this?":                            false,
		"Want me to add tests, or update the guide first?": false,
		"Should I tidy the imports too, or leave them?":    false,
		"Does that look right?":                            false,
		"What would you like to work on next?":             false,
		"Is there anything else?":                          false,
	} {
		if got := Decision("The cache is in place.\n\n" + question); (got == question) != isDecision {
			t.Errorf("Decision of %q = %q", question, got)
		}
	}
	if got := Decision("Why was it slow? The index was missing.\n\nIt is there now."); got != "" {
		t.Errorf("a question that the reply answers gives %q", got)
	}
}

func TestADecisionSaysWhatItIsAbout(t *testing.T) {
	for reply, want := range map[string]string{
		"**Option A: Shard by tenant**\n- Even load\n\n**Option B: Archive old rows**\n- Cheap\n\nWhich route do you prefer?": "Which route do you prefer? Shard by tenant / Archive old rows",
		"1. Disk is full\n2. Logs grow\n\nEither:\n1. Rotate daily\n2. Ship them off\n\nWhich one?":                           "Which one? Rotate daily / Ship them off",
		"Two ways:\n- Poll the feed\n- Take webhooks\n\nHow should we proceed?":                                               "How should we proceed? Poll the feed / Take webhooks",
		"1. Keep the old rows in a cold table (so that audits can still read them)\n2. Purge them\n\nWhich one?":              "Which one? Keep the old rows in a cold table / Purge them",
		"There are several ways.\n\nWhich do you prefer?":                                                                     "",
	} {
		if got := Decision(reply); got != want {
			t.Errorf("Decision(%q) = %q, want %q", reply, got, want)
		}
	}
}

func TestSaysDone(t *testing.T) {
	for reply, want := range map[string]bool{
		"Formulas in cells are now escaped.":                  true,
		"The rows export.":                                    false,
		"The rows export. I didn't escape formulas in cells.": false,
		"Want me to escape formulas in cells?":                false,
		"Next steps:\n- Escape formulas in cells":             false,
	} {
		if got := SaysDone(reply, "Escape formulas in cells"); got != want {
			t.Errorf("SaysDone(%q) = %v", reply, got)
		}
	}
}

func TestRemaining(t *testing.T) {
	for reply, want := range map[string][]string{
		"## Remaining work\n\n1. Migrate old avatars\n   - in batches\n2. Drop the blob column\n\nThe rest is live.": {"Migrate old avatars", "Drop the blob column"},
		"Uploads work. The Windows path still needs escaping.":                                                       {"The Windows path still needs escaping."},
		"I haven't updated the changelog yet.":                                                                       {"I haven't updated the changelog yet."},
		"Remaining: the French strings.":                                                                             {"Remaining: the French strings."},
		"Remaining: none.":                                                                                           nil,
		"The remaining warnings come from vendored code.":                                                            nil,
		"If you deploy to ARM, the image still needs a second build.":                                                nil,
		"You still need to push the branch.":                                                                         nil,
		"```\n// TODO: still needs a lock\n```":                                                                      nil,
	} {
		if got := Remaining(reply); !slices.Equal(got, want) {
			t.Errorf("Remaining(%q) = %q, want %q", reply, got, want)
		}
	}
}

func TestPoint(t *testing.T) {
	for request, want := range map[string]string{
		"Could you please sort invoices by due date?":                "sort invoices by due date",
		"Want me to index the orders table?":                         "index the orders table",
		"Why is the nightly backup slow? It took an hour yesterday.": "Why is the nightly backup slow?",
		"It broke. The avatar upload returns a blank page.":          "It broke. The avatar upload returns a blank page.",
		"": "",
	} {
		if got := Point(request, 100); got != want {
			t.Errorf("Point(%q) = %q, want %q", request, got, want)
		}
	}
}

func TestKindsOfTask(t *testing.T) {
	kinds := map[string]func(string) bool{
		"upkeep": IsUpkeep, "checking": IsChecking, "handing in": IsHandingIn, "review": AsksForReview, "answer": AnswersReview,
	}
	for line, want := range map[string][]string{
		"resolve the merge conflicts with main":  {"upkeep"},
		"Address the reviewer's comments":        {"upkeep", "answer"},
		"Validate postal addresses at checkout":  nil,
		"Merge duplicate customers by email":     nil,
		"Step 4: Run the suite and check output": {"checking"},
		"Commit and push":                        {"handing in"},
		"Could you review this branch?":          {"review"},
		"/review 12":                             {"review"},
		"Review ticket 12":                       nil,
		"Let shoppers review products":           nil,
	} {
		for kind, is := range kinds {
			if got := is(line); got != slices.Contains(want, kind) {
				t.Errorf("%q is %s: %v", line, kind, got)
			}
		}
	}
}
