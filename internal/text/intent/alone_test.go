package intent

import "testing"

func TestStandsAlone(t *testing.T) {
	for prompt, want := range map[string]bool{
		"The websocket drops behind nginx after a minute":            true,
		"why did we drop the queue? It worked.":                      true,
		"where are the callers of parseAmount?":                      true,
		"what did I say about the pull request template":             true,
		"panic: send on closed channel in the dispatcher":            true,
		"Die Verbindung zur Datenbank bricht nachts ab":              true,
		"the exporter hangs on large tenants when it writes a chunk": true,
		"yes, and rename the exporter too":                           false,
		"2. but keep the legacy endpoint":                            false,
		"can you move this into its own package?":                    false,
		"now do the same in invoice_test.go":                         false,
		"did you mention the exporter in the ticket?":                false,
		"commit the exporter changes and open a draft":               false,
		"please look at the review comments from the robot":          false,
		"open a ticket for the exporter's timeout":                   false,
		"/review the exporter's timeout handling":                    false,
		"please fix the failing tests again":                         false,
		"A for the exporter, and B for the importer":                 false,
		"A webhook arrives twice on retries":                         true,
		"nginx again":                                                false,
	} {
		if got := StandsAlone(prompt); got != want {
			t.Errorf("%q: got %t", prompt, got)
		}
	}
}

func TestWithoutCommandLines(t *testing.T) {
	const pasted = "look:\n$ shop export --all \\\n  --to out.csv\nerror: the disk is full\n"
	if got := WithoutCommandLines(pasted); got != "look:\nerror: the disk is full\n" {
		t.Errorf("got %q", got)
	}
}
