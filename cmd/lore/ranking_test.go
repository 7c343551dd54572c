package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"lore/internal/text/shell"
)

var updateRankings = flag.Bool("update-rankings", false, "write testdata/rankings.golden anew, from its queries")

// TestRankingsOfTheDemo shows any change of ranking as a diff. The file has each query, and under
// it the best hits.
func TestRankingsOfTheDemo(t *testing.T) {
	const file = "testdata/rankings.golden"
	golden, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	var got strings.Builder
	for line := range strings.Lines(string(golden)) {
		if query, isQuery := strings.CutPrefix(line, "? "); isQuery {
			got.WriteString(line + rankingOf(t, home, strings.TrimSpace(query)) + "\n")
		}
	}
	if *updateRankings {
		if err := os.WriteFile(file, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if changes := udiff.Unified(file, "now", string(golden), got.String()); changes != "" {
		t.Errorf("if this is better, run the test with -update-rankings:\n%s", changes)
	}
}

func rankingOf(t *testing.T, home, query string) string {
	var found struct {
		Weak    bool
		Results []struct{ Kind, Title, Type, Excerpt string }
	}
	output := runInHome(t, home, "lore --demo search --json --limit 3 --kind message -- "+shell.Quote(query)+" 2>/dev/null")
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if found.Weak {
		text.WriteString("  weak\n")
	}
	for _, hit := range found.Results {
		fmt.Fprintf(&text, "  %s · %s: %s\n", hit.Title, hit.Type, strings.TrimSpace(fmt.Sprintf("%.50s", hit.Excerpt)))
	}
	return text.String()
}
