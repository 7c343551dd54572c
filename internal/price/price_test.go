package price

import (
	"encoding/json"
	"testing"
)

func TestCanonical(t *testing.T) {
	for id, want := range map[string]string{
		"claude-opus-4-8": "claude-opus-4-8", "claude-opus-4.7": "claude-opus-4-7", "claude-opus-4-6[1m]": "claude-opus-4-6",
		"claude-opus-4-20250514": "claude-opus-4", "claude-opus-4-0": "claude-opus-4", "claude-3-5-haiku-latest": "claude-haiku-3-5",
		"global.anthropic.claude-sonnet-4-5-20250929-v1:0": "claude-sonnet-4-5", "claude-sonnet-4-5@20250929": "claude-sonnet-4-5",
		"anthropic/Claude-Fable-5": "claude-fable-5", "claude-opus-4-8-preview": "claude-opus-preview-4-8", "glm-4.6": "glm-4-6", "": "",
	} {
		if got := Canonical(id); got != want {
			t.Errorf("Canonical(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestBuiltinEntriesPassTheChecksForAUsersOwn(t *testing.T) {
	var table struct{ Prices []json.RawMessage }
	if err := json.Unmarshal(builtinJSON, &table); err != nil || len(table.Prices) == 0 {
		t.Fatal(err)
	}
	for _, raw := range table.Prices {
		if e, err := ParseEntry(raw); err != nil || e.Model != Canonical(e.Model) {
			t.Errorf("%s: %v", raw, err)
		}
	}
}
