package search

import "testing"

func TestDescribesChange(t *testing.T) {
	for query, want := range map[string]bool{
		"Add a checksum to the manifest":       true,
		"fixed the race in the watcher":        true,
		"feat(cli): a flag for quiet output":   true,
		"docs: the upgrade steps":              true,
		"fix flake":                            false, // keywords
		"remove the cache, or keep it?":        false,
		"making the export faster":             false,
		"why did we add a checksum":            false,
		"panic: send on closed channel":        false,
		"TypeError: x is not a function":       false,
		"warum bricht die Verbindung immer ab": false,
	} {
		if got := describesChange(query); got != want {
			t.Errorf("%q: got %t", query, got)
		}
	}
}

func TestAsksWhatWasSaid(t *testing.T) {
	for query, want := range map[string]bool{
		"what did I say about tabs":        true,
		"where we decided against a queue": true,
		"which name did the user prefer?":  true,
		"what does the error say":          false,
		"why did I get a timeout":          false,
		"request timeout":                  false,
	} {
		if got := asksWhatWasSaid(query); got != want {
			t.Errorf("%q: got %t", query, got)
		}
	}
}
