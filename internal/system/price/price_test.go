package price

import (
	"encoding/json"
	"testing"
	"time"

	"lore/internal/transcript"
)

func TestCanonical(t *testing.T) {
	for id, want := range map[string]string{
		"claude-opus-4-8": "claude-opus-4-8", "claude-opus-4.7": "claude-opus-4-7", "claude-opus-4-6[1m]": "claude-opus-4-6",
		"claude-opus-4-20250514": "claude-opus-4", "claude-opus-4-0": "claude-opus-4", "claude-3-5-haiku-latest": "claude-haiku-3-5",
		"global.anthropic.claude-sonnet-4-5-20250929-v1:0": "claude-sonnet-4-5", "claude-sonnet-4-5@20250929": "claude-sonnet-4-5",
		"anthropic/Claude-Fable-5": "claude-fable-5", "claude-opus-4-8-preview": "claude-opus-preview-4-8", "glm-4.6": "glm-4-6", "": "",
		"gpt-5.2-2025-12-11": "gpt-5-2", "us.openai.gpt-5.5": "gpt-5-5", "acme-20260102": "acme", "gpt-4-0613": "gpt-4-0613",
	} {
		if got := Canonical(id); got != want {
			t.Errorf("Canonical(%q) = %q, want %q", id, got, want)
		}
	}
}

func newTable(t *testing.T, overrides *Overrides) *Table {
	t.Helper()
	table, err := NewTable(overrides)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func outputRate(t *testing.T, table *Table, day string, req Request) float64 {
	t.Helper()
	at, err := time.Parse(time.DateOnly, day)
	if err != nil {
		t.Fatal(err)
	}
	req.Time = at.UnixMilli()
	return table.Quote(req).Rates.Output
}

func TestEveryBuiltinRowIsFoundByItsModel(t *testing.T) {
	var file struct{ Prices []Row }
	if err := json.Unmarshal([]byte(builtinText), &file); err != nil || len(file.Prices) == 0 {
		t.Fatal(err)
	}
	table := newTable(t, nil)
	if got := len(table.Builtin.Rows()); got != len(file.Prices) {
		t.Errorf("%d of %d rows pass the checks", got, len(file.Prices))
	}
	for _, row := range file.Prices {
		if got := table.Published(row.Model); got == nil || !row.IsDated() && !got.ChargesAs(&row.Entry) {
			t.Errorf("%s is priced as %+v", row.Model, got)
		}
	}
}

func TestBuiltinRates(t *testing.T) {
	const today, fast = "2026-12-20", transcript.Fast
	table := newTable(t, nil)
	for _, c := range []struct {
		day  string
		req  Request
		want float64 // for output; 0 if unpriced
	}{
		{today, Request{Model: "claude-opus-5-6"}, 20},
		{today, Request{Model: "claude-sonnet-5-6[1m]"}, 10},
		{today, Request{Model: "claude-sonnet-5-6", Tariff: fast}, 0},
		{today, Request{Model: "gpt-6.2-astra"}, 40},
		{today, Request{Model: "gpt-6.1-terra", Tariff: fast}, 10},
		{today, Request{Model: "gpt-6.2-sol", Prompt: 272000}, 10},
		{today, Request{Model: "openai/gpt-6.2-sol", Prompt: 272001}, 15},
		{today, Request{Model: "gpt-6.2-sol", Prompt: 272001, Tariff: fast}, 30},
		{today, Request{Model: "gpt-5.2-2025-12-11"}, 14},
		{today, Request{Model: "gpt-4o-2024-08-06"}, 10},
		{today, Request{Model: "gpt-4o-2024-05-13"}, 15},
		{today, Request{Model: "gemini-3.1-pro-preview-customtools", Prompt: 200001}, 18},
		{today, Request{Model: "gemini-3.5-flash-lite"}, 2.5},
		{today, Request{Model: "gemini-3-flash"}, 9},
		{"2026-08-20", Request{Model: "gpt-5.6-sol"}, 30},
		{"2026-08-21", Request{Model: "gpt-5.6-sol"}, 20},
		{today, Request{Model: "gpt-5.6-sol"}, 30},
		{"2026-11-30", Request{Model: "gemini-4-argon"}, 10},
		{"2026-12-01", Request{Model: "gemini-4-argon"}, 20},
		{"2026-12-31", Request{Model: "gemini-3.8-flash"}, 3.75},
		{"2027-01-01", Request{Model: "gemini-3.8-flash"}, 7.5},
	} {
		if got := outputRate(t, table, c.day, c.req); got != c.want {
			t.Errorf("on %s, %+v has output at %v, want %v", c.day, c.req, got, c.want)
		}
	}
}

func TestAnUpdateAppliesWhereItKnowsBetter(t *testing.T) {
	const updated, before, after = 99, "2020-01-01", "2099-01-01"
	rates := Rates{Input: new(1.0), Output: new(float64(updated))}
	for _, c := range []struct {
		rule, model, updatedOn, usedOn string
		want                           float64
	}{
		{"a newer update wins", "gpt-5.2", after, "2026-06-01", updated},
		{"a newer release wins", "gpt-5.2", before, "2026-06-01", 14},
		{"an old update still has its own models", "acme-1", before, "2026-06-01", updated},
		{"a past price stays", "gemini-4-argon", after, "2026-11-30", 10},
		{"an announced price outlasts an update from before it", "gemini-3.8-flash", "2026-12-31", "2027-01-01", 7.5},
		{"but not one from after it", "gemini-3.8-flash", after, "2027-01-01", updated},
	} {
		text, err := FormatSheet(after, "test", []Row{{Key: Key(c.model), Entry: Entry{Model: c.model, Rates: rates}, AsOf: c.updatedOn}})
		if err != nil {
			t.Fatal(err)
		}
		sheet, err := ParseSheet(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := outputRate(t, newTable(t, &Overrides{Updated: sheet}), c.usedOn, Request{Model: c.model}); got != c.want {
			t.Errorf("%s: output is %v, want %v", c.rule, got, c.want)
		}
	}
}

func TestOwnEntriesWinUnderAnySpelling(t *testing.T) {
	entry := func(model string, output float64) Entry {
		return Entry{Model: model, Rates: Rates{Input: new(1.0), Output: &output}}
	}
	table := newTable(t, &Overrides{Own: []Entry{entry("gpt-5-2", 1), entry("gpt-4o-2024-08-06", 2), entry("gpt-4o", 3)}})
	for model, want := range map[string]float64{"gpt-5.2": 1, "gpt-5.2-2025-12-11": 1, "gpt-4o-2024-08-06": 2, "gpt-4o": 3} {
		if got := outputRate(t, table, "2026-06-01", Request{Model: model}); got != want {
			t.Errorf("%s has output at %v, want %v", model, got, want)
		}
	}
}

// BenchmarkFirstQuote is what a hook or the status line pays for prices.
func BenchmarkFirstQuote(b *testing.B) {
	for b.Loop() {
		table, err := NewTable(nil)
		if err != nil || !table.Quote(Request{Model: "claude-opus-4-8"}).Known {
			b.Fatal("no price", err)
		}
	}
}
