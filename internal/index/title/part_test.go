package title

import "testing"

func TestLead(t *testing.T) {
	for title, want := range map[string]string{
		"Sign outgoing webhooks (have a look at ticket 12 (the new one))": "Sign outgoing webhooks",
		"Sign outgoing webhooks (#12)":                                    "Sign outgoing webhooks (#12)",
		"Sign outgoing webhooks (review PR #12)":                          "Sign outgoing webhooks (review PR #12)",
		"fix the tests (webhook retries and backoff)":                     "fix the tests (webhook retries and backoff)",
		"Sign outgoing webhooks (so that we can call sign(pay…)":          "Sign outgoing webhooks",
		"Speed up parse(a, b, c)":                                         "Speed up parse(a, b, c)",
		"Thanks for all the webhooks :)":                                  "Thanks for all the webhooks :)",
	} {
		if got := Lead(title); got != want {
			t.Errorf("Lead(%q) = %q, want %q", title, got, want)
		}
	}
}
